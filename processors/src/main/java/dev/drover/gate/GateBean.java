package dev.drover.gate;

import dev.drover.camel.contract.Headers;
import dev.drover.core.CopyKey;
import dev.drover.core.copy.DesiredState;
import java.util.List;
import org.apache.camel.Body;
import org.apache.camel.Header;

/** The bean {@code gates}: passes an order through each gate in turn. */
public final class GateBean {
    private final List<Gate> gates;

    public GateBean(List<Gate> gates) {
        this.gates = gates;
    }

    public DesiredState pass(@Body DesiredState desired, @Header(Headers.COPY) CopyKey copy) {
        DesiredState passed = desired;
        for (Gate gate : gates) {
            passed = gate.pass(copy, passed);
        }
        return passed;
    }
}
