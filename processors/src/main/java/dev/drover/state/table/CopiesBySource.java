package dev.drover.state.table;

import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The keys that the copies of each hub object have on their edges, for a {@code CopyIndex}. Most objects have one. The
 * index calls this class under its own lock, except for {@link #changedAt}, which any thread may call.
 */
public final class CopiesBySource {

    private static final class Siblings {
        /** How many edges have a copy under each key. */
        final Map<ObjectKey, Integer> counts = new HashMap<>(2);

        volatile long changedAt;
    }

    private final Map<ObjectKey, Siblings> bySource = new ConcurrentHashMap<>();

    public void add(CopyKey key, ObjectKey source) {
        bySource.computeIfAbsent(source, same -> new Siblings()).counts.merge(key.object(), 1, Integer::sum);
    }

    public void remove(CopyKey key, ObjectKey source, long version) {
        bySource.computeIfPresent(source, (same, siblings) -> {
            siblings.changedAt = version;
            siblings.counts.computeIfPresent(key.object(), (object, count) -> count == 1 ? null : count - 1);
            return siblings.counts.isEmpty() ? null : siblings;
        });
    }

    public void recordChange(ObjectKey source, long version) {
        Objects.requireNonNull(bySource.get(source)).changedAt = version;
    }

    public long changedAt(ObjectKey source) {
        Siblings siblings = bySource.get(source);
        return siblings == null ? 0 : siblings.changedAt;
    }

    public Set<ObjectKey> keysOf(ObjectKey source) {
        Siblings siblings = bySource.get(source);
        return siblings == null ? Set.of() : siblings.counts.keySet();
    }
}
