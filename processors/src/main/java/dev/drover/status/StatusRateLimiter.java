package dev.drover.status;

import dev.drover.core.HubObject;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ticker;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Spaces out status writes that only report progress, so that a change costs the hub as many writes with 1,000 edges as
 * with 100. The first status that is not ready, and the ready one, wait only after a costly computation. The status
 * queue calls it, for one object from one thread at a time.
 */
final class StatusRateLimiter {
    static final Duration PER_COPY_OF_A_POLICY = Duration.ofNanos(50_000);
    static final Duration PER_EDGE_OF_A_WORKLOAD = Duration.ofMillis(4);
    private static final Duration MAX_PAUSE = Duration.ofSeconds(10);

    /** A costly status is computed for at most a quarter of the time. */
    private static final int DELAY_FACTOR = 3;

    /** After a start, a status that only waits for its edges would take the time that they need to report. */
    private static final int DELAY_FACTOR_AFTER_START = 50;

    private static final Duration MIN_DELAY = Duration.ofSeconds(1);
    private static final Duration MAX_DELAY = Duration.ofSeconds(5);

    private record LastWrite(String uid, long generation, long time, Duration pause) {}

    private final Ticker ticker;
    private final Map<ObjectKey, LastWrite> unready = new ConcurrentHashMap<>();

    private final Map<ObjectKey, Long> delayedUntil = new ConcurrentHashMap<>();

    StatusRateLimiter(Ticker ticker) {
        this.ticker = ticker;
    }

    /** Whether the hub has just stored a status which says that this generation is not ready. */
    boolean isPaused(HubObject object) {
        LastWrite last = unready.get(object.key());
        return last != null
                && last.uid().equals(object.uid())
                && last.generation() == object.generation()
                && !ticker.hasPassed(last.pause(), last.time());
    }

    /** Whether an object's last status was so costly that the next must wait. */
    boolean isDelayedByCost(ObjectKey key) {
        Long until = delayedUntil.get(key);
        return until != null && until - ticker.nanos() > 0;
    }

    /** Records how long a status took to compute. */
    void recordCost(ObjectKey key, Duration cost, boolean awaitsEdges) {
        Duration delay = cost.multipliedBy(awaitsEdges ? DELAY_FACTOR_AFTER_START : DELAY_FACTOR);
        long until = ticker.nanos() + Collections.min(List.of(delay, MAX_DELAY)).toNanos();
        delayedUntil.compute(key, (same, old) -> delay.compareTo(MIN_DELAY) < 0 ? null : until);
    }

    /** Records that the hub has the object's current status. The pause is zero after a status that is ready. */
    void recordStored(HubObject object, Duration pause) {
        if (pause.isZero()) {
            unready.remove(object.key());
        } else {
            Duration span = pause.compareTo(MAX_PAUSE) < 0 ? pause : MAX_PAUSE;
            unready.put(object.key(), new LastWrite(object.uid(), object.generation(), ticker.nanos(), span));
        }
    }

    void forget(ObjectKey key) {
        unready.remove(key);
        delayedUntil.remove(key);
    }
}
