package dev.drover.status;

import dev.drover.core.HubObject;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ticker;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Spaces out status writes that only report progress, so that a change costs the hub as many writes with 1,000 edges as
 * with 100. The first status that is not ready, and the ready one, wait only after a costly computation. The status
 * queue calls it, for one object from one thread at a time.
 */
final class StatusRateLimiter {
    static final Duration PER_COPY_OF_A_POLICY = Duration.ofNanos(50_000);
    static final Duration PER_EDGE_OF_A_WORKLOAD = Duration.ofMillis(4);
    private static final Duration MAX_PAUSE = Duration.ofSeconds(10);

    /** A status that takes this long to compute is computed for at most a quarter of the time. */
    private static final Duration COSTLY = Duration.ofMillis(250);

    private static final int REST_PER_COMPUTATION = 3;

    private record LastWrite(String uid, long generation, long time, Duration pause) {}

    private final Ticker ticker;
    private final Map<ObjectKey, LastWrite> unready = new ConcurrentHashMap<>();

    private final Map<ObjectKey, Long> restsUntil = new ConcurrentHashMap<>();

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
    boolean isResting(ObjectKey key) {
        Long until = restsUntil.get(key);
        return until != null && until - ticker.nanos() > 0;
    }

    /** Runs the computation of a status, and records its cost. */
    <T> T timed(ObjectKey key, Supplier<T> computation) {
        long began = System.nanoTime();
        T result = computation.get();
        Duration cost = Duration.ofNanos(System.nanoTime() - began);
        Duration rest = Collections.min(List.of(cost.multipliedBy(REST_PER_COMPUTATION), MAX_PAUSE));
        restsUntil.compute(key, (same, old) -> cost.compareTo(COSTLY) < 0 ? null : ticker.nanos() + rest.toNanos());
        return result;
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
        restsUntil.remove(key);
    }
}
