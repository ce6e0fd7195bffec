package dev.drover.camel;

import dev.drover.model.CopyKey;
import dev.drover.model.Gate;
import dev.drover.model.Order;
import java.util.List;
import org.apache.camel.Body;
import org.apache.camel.Header;

/** The bean {@code gates}: passes an order through each gate in turn. */
public final class GateBean {
    private final List<Gate> gates;

    GateBean(List<Gate> gates) {
        this.gates = gates;
    }

    public Order pass(@Body Order order, @Header(Headers.COPY) CopyKey copy) {
        Order passed = order;
        for (Gate gate : gates) {
            passed = gate.pass(copy, passed);
        }
        return passed;
    }
}
