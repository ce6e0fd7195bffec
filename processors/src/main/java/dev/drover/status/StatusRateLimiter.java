package dev.drover.status;

import dev.drover.core.HubObject;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ticker;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Spaces out the statuses that only tell of progress, by the size of the work, so that a change costs the hub as many
 * writes with 1,000 edges as with 100. The first status that is not ready, and the one that is, are never put off.
 */
final class StatusRateLimiter {
    static final Duration PER_COPY_OF_A_POLICY = Duration.ofNanos(50_000);
    static final Duration PER_EDGE_OF_A_WORKLOAD = Duration.ofMillis(4);
    private static final Duration LONGEST = Duration.ofSeconds(10);

    private record Told(String uid, long generation, long time, Duration rest) {}

    private final Ticker ticker;
    private final Map<ObjectKey, Told> unready = new ConcurrentHashMap<>();

    StatusRateLimiter(Ticker ticker) {
        this.ticker = ticker;
    }

    /** Whether the hub was, only a short while ago, given a status that says that this version is not ready. */
    boolean isResting(HubObject object) {
        Told last = unready.get(object.key());
        return last != null
                && last.uid().equals(object.uid())
                && last.generation() == object.generation()
                && !ticker.hasPassed(last.rest(), last.time());
    }

    /** The hub has the object's current status. One that is ready is followed by no rest. */
    void told(HubObject object, Duration rest) {
        if (rest.isZero()) {
            forget(object.key());
        } else {
            Duration span = rest.compareTo(LONGEST) < 0 ? rest : LONGEST;
            unready.put(object.key(), new Told(object.uid(), object.generation(), ticker.nanos(), span));
        }
    }

    void forget(ObjectKey key) {
        unready.remove(key);
    }
}
