package dev.drover.benchmark.simulator;

import io.vertx.core.Vertx;
import java.util.ArrayDeque;
import java.util.Queue;

/** Delays, holds or drops the requests and watch events between one simulated edge and its clients. */
final class SimulatedNetwork {
    private final Vertx vertx;
    private final Queue<Runnable> held = new ArrayDeque<>();
    private long delayMillis;
    private boolean isHanging;

    SimulatedNetwork(Vertx vertx) {
        this.vertx = vertx;
    }

    void pass(Runnable step) {
        if (delayMillis == 0) {
            arrive(step);
        } else {
            vertx.setTimer(delayMillis, timer -> arrive(step));
        }
    }

    private void arrive(Runnable step) {
        if (isHanging) {
            held.add(step);
        } else {
            step.run();
        }
    }

    void delay(long millis) {
        delayMillis = millis;
    }

    void hang() {
        isHanging = true;
    }

    /** Delivers the held requests and events, in their order. */
    void resume() {
        while (!held.isEmpty()) {
            held.remove().run();
        }
        isHanging = false;
    }

    /** Drops the held requests and events. */
    void cut() {
        held.clear();
        isHanging = false;
    }
}
