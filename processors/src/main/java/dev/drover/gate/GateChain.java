package dev.drover.gate;

import dev.drover.core.CopyKey;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.RemovalMode;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The ordered gates that each write and each deletion of a copy must pass. The first gate that holds it decides. */
public record GateChain(List<Gate> gates) {
    private static final DesiredState DELETION = new DesiredState.Remove(RemovalMode.AS_RECORDED);

    /** This chain, followed by more gates. */
    public GateChain then(List<Gate> later) {
        return new GateChain(Stream.concat(gates.stream(), later.stream()).toList());
    }

    /** Returns {@code desired}, or the hold of the first gate that does not let it through. */
    public DesiredState pass(CopyKey copy, DesiredState desired) {
        return pass(copy, desired, role -> true);
    }

    /** Whether a deletion of the copy lacks nothing but its permit. */
    public boolean admitsDeletion(CopyKey copy) {
        return pass(copy, DELETION, role -> role != Gate.Role.CONFIRM) instanceof DesiredState.Remove;
    }

    /** Whether a gate with the role {@link Gate.Role#PAUSE} holds a deletion of the copy. */
    public boolean pausesDeletion(CopyKey copy) {
        return !(pass(copy, DELETION, role -> role == Gate.Role.PAUSE) instanceof DesiredState.Remove);
    }

    private DesiredState pass(CopyKey copy, DesiredState desired, Predicate<Gate.Role> isAsked) {
        DesiredState result = desired;
        for (Gate gate : gates) {
            boolean isChange = result instanceof DesiredState.Put || result instanceof DesiredState.Remove;
            if (isChange && isAsked.test(gate.role())) {
                result = gate.pass(copy, result);
            }
        }
        return result;
    }
}
