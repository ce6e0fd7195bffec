package dev.drover.state;

import dev.drover.safety.rules.DeletionBrake;
import dev.drover.safety.rules.DeletionBrakes;

/**
 * Holds the deletion brakes as they were last saved in the hub's ledger, and their limits. The safeguard reconciler
 * sets them after each save, and any thread may read them.
 */
public final class BrakeState {
    private volatile DeletionBrakes brakes = DeletionBrakes.IDLE;

    private final DeletionBrake.Limits limits;

    public BrakeState(DeletionBrake.Limits limits) {
        this.limits = limits;
    }

    public DeletionBrake.Limits limits() {
        return limits;
    }

    public DeletionBrakes get() {
        return brakes;
    }

    public void set(DeletionBrakes saved) {
        brakes = saved;
    }
}
