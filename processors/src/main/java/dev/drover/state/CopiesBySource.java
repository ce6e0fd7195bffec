package dev.drover.state;

import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The copies of each hub object, for a {@link CopyIndex}. That index calls it under its own lock, except for {@link
 * #changedAt}, which any thread may call.
 */
final class CopiesBySource {

    private static final class Siblings {
        final Set<CopyKey> keys = new HashSet<>();
        volatile long changedAt;

        /** The records that were stored last. Edges that are alike go through the same few. */
        final @Nullable CopyState[] recent = new CopyState[RECENT];

        int stored;
    }

    private static final int RECENT = 4;

    private final Map<ObjectKey, Siblings> bySource = new ConcurrentHashMap<>();

    void add(CopyKey key, ObjectKey source) {
        bySource.computeIfAbsent(source, same -> new Siblings()).keys.add(key);
    }

    void remove(CopyKey key, ObjectKey source, long version) {
        bySource.computeIfPresent(source, (same, siblings) -> {
            siblings.changedAt = version;
            return siblings.keys.remove(key) && siblings.keys.isEmpty() ? null : siblings;
        });
    }

    /** Returns the record, or one that equals it and shares what it can with those of other edges. */
    CopyState share(CopyState copy) {
        Siblings siblings = Objects.requireNonNull(bySource.get(copy.source()));
        if (copy.observedVersion() != 0 || siblings.keys.size() < RECENT) {
            return copy; // A copy on a push edge has a UID and a version of its own.
        }
        CopyState shared = copy;
        for (CopyState other : siblings.recent) {
            if (other != null && other.delivery().equals(shared.delivery())) {
                if (other.equals(shared)) {
                    return other;
                }
                shared = shared.with(other.delivery());
            }
        }
        siblings.recent[siblings.stored++ & (RECENT - 1)] = shared;
        return shared;
    }

    void recordChange(ObjectKey source, long version) {
        Objects.requireNonNull(bySource.get(source)).changedAt = version;
    }

    long changedAt(ObjectKey source) {
        Siblings siblings = bySource.get(source);
        return siblings == null ? 0 : siblings.changedAt;
    }

    List<CopyKey> of(ObjectKey source) {
        Siblings siblings = bySource.get(source);
        return siblings == null ? List.of() : List.copyOf(siblings.keys);
    }
}
