package dev.drover.gateway.server;

import io.netty.util.concurrent.EventExecutor;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * Starts the TLS handshakes of one event loop, one at a time and in order of arrival. The loop serves its open
 * connections between any two, and rests in proportion to the time that handshakes have taken. A handshake that waits
 * for its peer holds nothing up. Only that event loop calls it.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class HandshakePacer {
    /** Handshakes take at most four fifths of the loop's time. */
    private static final int WORK_PER_REST = 4;

    /** One slow handshake, as during a garbage collection, must not hold the next ones up for long. */
    private static final long MAX_REST_NANOS = Duration.ofMillis(100).toNanos();

    /** An event loop cannot sleep for less. */
    private static final long MIN_REST_NANOS = Duration.ofMillis(1).toNanos();

    /** The rest after each handshake while agents would only get a 503 for it. Commands still get through. */
    private static final long BUSY_REST_NANOS = Duration.ofMillis(50).toNanos();

    private final EventExecutor loop;
    private final BooleanSupplier isLeaderBusy;
    private final Set<Runnable> waiting = new LinkedHashSet<>();
    private long owedRest;
    private boolean isScheduled;

    HandshakePacer(EventExecutor loop, BooleanSupplier isLeaderBusy) {
        this.loop = loop;
        this.isLeaderBusy = isLeaderBusy;
    }

    void add(Runnable handshake) {
        waiting.add(handshake);
        if (!isScheduled) {
            schedule(0);
        }
    }

    void remove(Runnable handshake) {
        waiting.remove(handshake);
    }

    /** Records time that the loop has spent on an unauthenticated connection. */
    void charge(long nanos) {
        owedRest = Math.min(MAX_REST_NANOS, owedRest + nanos / WORK_PER_REST);
    }

    private void startNext() {
        if (waiting.isEmpty()) {
            isScheduled = false;
            return;
        }
        Runnable next = waiting.iterator().next();
        waiting.remove(next);
        try {
            next.run();
        } finally {
            long rest = owedRest < MIN_REST_NANOS ? 0 : owedRest;
            owedRest -= rest;
            schedule(isLeaderBusy.getAsBoolean() ? Math.max(rest, BUSY_REST_NANOS) : rest);
        }
    }

    private void schedule(long nanos) {
        isScheduled = true;
        loop.schedule(this::startNext, nanos, TimeUnit.NANOSECONDS);
    }
}
