package dev.drover.status;

import dev.drover.core.HubObject;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ticker;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Detects a controller on the hub that fights Drover over an object's status. Drover overwrites a controller and a
 * single edit alike, and only a controller keeps writing its status back. The status queue calls this, for one object
 * from one thread at a time.
 */
final class StatusConflictDetector {
    private static final int MAX_OVERWRITES = 3;

    /** Edits that are further apart count as unrelated. The gap allows for a controller that only polls. */
    private static final Duration MAX_GAP = Duration.ofMinutes(15);

    /**
     * How often Drover has overwritten each field manager on one object, the ticker's reading at the last overwrite,
     * and the resource version that Drover's last write left.
     */
    private record Overwrites(Map<String, Integer> counts, long time, String version) {}

    private final Ticker ticker;
    private final Map<ObjectKey, Overwrites> overwrites = new ConcurrentHashMap<>();

    StatusConflictDetector(Ticker ticker) {
        this.ticker = ticker;
    }

    /** Records that Drover has replaced an object's status, which left the object at a new resource version. */
    void recordWrite(HubObject object, String version) {
        Optional<Overwrites> before = recent(object.key());
        Optional<String> writer = otherWriter(object);
        if (writer.isPresent()) {
            Map<String, Integer> counts =
                    new HashMap<>(before.map(Overwrites::counts).orElse(Map.of()));
            counts.merge(writer.get(), 1, Integer::sum);
            overwrites.put(object.key(), new Overwrites(counts, ticker.nanos(), version));
        } else {
            Optional<Overwrites> next = before.map(last -> new Overwrites(last.counts(), last.time(), version));
            overwrites.compute(object.key(), (same, old) -> next.orElse(null));
        }
    }

    /** The field manager that has written this object's status back after each of Drover's overwrites. */
    Optional<String> controllerOf(HubObject object) {
        return otherWriter(object)
                .filter(manager -> recent(object.key())
                        .filter(last -> last.counts().getOrDefault(manager, 0) >= MAX_OVERWRITES)
                        .isPresent());
    }

    void forget(ObjectKey key) {
        overwrites.remove(key);
    }

    /** The times in {@code managedFields} are whole seconds, so they cannot tell alone that Drover wrote last. */
    private Optional<String> otherWriter(HubObject object) {
        Overwrites last = overwrites.get(object.key());
        boolean isAsDroverLeftIt = last != null && last.version().equals(object.resourceVersion());
        return isAsDroverLeftIt ? Optional.empty() : object.statusManagers().lastWriter();
    }

    private Optional<Overwrites> recent(ObjectKey key) {
        return Optional.ofNullable(overwrites.get(key)).filter(last -> !ticker.hasPassed(MAX_GAP, last.time()));
    }
}
