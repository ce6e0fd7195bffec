package dev.drover.state;

import dev.drover.safety.rules.DeletionBrake;

/**
 * Holds the deletion brake as it was last saved in the hub's ledger, and its limits. The safeguard reconciler sets it
 * after each save, and any thread may read it.
 */
public final class BrakeState {
    private volatile DeletionBrake brake = DeletionBrake.IDLE;

    private final DeletionBrake.Limits limits;

    public BrakeState(DeletionBrake.Limits limits) {
        this.limits = limits;
    }

    public DeletionBrake.Limits limits() {
        return limits;
    }

    public DeletionBrake get() {
        return brake;
    }

    public void set(DeletionBrake saved) {
        brake = saved;
    }
}
