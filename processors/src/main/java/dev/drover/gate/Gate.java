package dev.drover.gate;

import dev.drover.core.CopyKey;
import dev.drover.core.copy.DesiredState;

/**
 * An admission check that can hold back the write or the deletion of a copy. The {@link GateChain} asks each gate on
 * any thread, and more than once for one change, so a gate answers from the caches and never blocks.
 */
@FunctionalInterface
public interface Gate {
    /** What a gate's hold means for a deletion. */
    enum Role {
        /** The deletion is not due, as on a suspended edge. The brake does not count it, and status does not wait. */
        PAUSE,
        /** The deletion is under way, and only waits for its wave. The brake counts it, and status waits for it. */
        PACE,
        /** The deletion lacks the permit that withdraw.yaml grants once no other gate holds it. */
        CONFIRM
    }

    /**
     * Returns {@code desired} to let the change through, or a {@link DesiredState.Hold} that says why it waits. A hold
     * that ends with time alone says when to ask again. Whatever ends any other hold must requeue the copy.
     *
     * @param desired a {@link DesiredState.Put} or a {@link DesiredState.Remove}
     */
    DesiredState pass(CopyKey copy, DesiredState desired);

    default Role role() {
        return Role.PAUSE;
    }
}
