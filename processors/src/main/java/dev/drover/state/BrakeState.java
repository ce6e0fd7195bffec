package dev.drover.state;

import dev.drover.safety.rules.DeletionBrake;

/** The brake as it was last saved. */
public final class BrakeState {
    private volatile DeletionBrake brake = DeletionBrake.IDLE;

    public DeletionBrake get() {
        return brake;
    }

    public void set(DeletionBrake saved) {
        brake = saved;
    }
}
