package dev.drover.store;

import dev.drover.plan.Brake;

/** The brake as it was last saved. */
public final class BrakeInForce {
    private volatile Brake brake = Brake.IDLE;

    public Brake get() {
        return brake;
    }

    public void set(Brake saved) {
        brake = saved;
    }
}
