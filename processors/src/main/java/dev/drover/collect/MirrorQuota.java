package dev.drover.collect;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.collect.rules.MirrorKey;
import dev.drover.collect.rules.MirrorLimits;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Counts the mirrors of each edge, and the bytes of the fleet's. A mirror counts from before it is written, so writes
 * that run side by side cannot exceed a limit together. After the start, only its own exchange changes an entry.
 */
final class MirrorQuota {
    @GuardedBy("this")
    private final Map<String, Map<ObjectKey, Long>> sizesByEdge = new HashMap<>();

    @GuardedBy("this")
    private long totalBytes;

    /** Records the size of a mirror, or that the hub has none. */
    synchronized void record(MirrorKey key, Optional<Long> bytes) {
        Map<ObjectKey, Long> sizes = sizesByEdge.computeIfAbsent(key.edge(), edge -> new HashMap<>());
        totalBytes += bytes.orElse(0L) - sizes.getOrDefault(key.original(), 0L);
        sizes.compute(key.original(), (same, before) -> bytes.orElse(null));
        if (sizes.isEmpty()) {
            sizesByEdge.remove(key.edge());
        }
    }

    /** Records the size that a mirror is about to get, unless a limit refuses it. */
    synchronized Optional<Problem> reserve(MirrorKey key, long bytes) {
        Optional<Problem> refusal = limitsOf(key).refusal(bytes);
        if (refusal.isEmpty()) {
            record(key, Optional.of(bytes));
        }
        return refusal;
    }

    synchronized MirrorLimits limitsOf(MirrorKey key) {
        Map<ObjectKey, Long> sizes = sizesByEdge.getOrDefault(key.edge(), Map.of());
        Optional<Long> own = Optional.ofNullable(sizes.get(key.original()));
        return new MirrorLimits(sizes.size() - (own.isPresent() ? 1 : 0), totalBytes - own.orElse(0L), own);
    }

    /** The originals whose mirrors count for an edge. */
    synchronized List<ObjectKey> originalsOf(String edge) {
        return List.copyOf(sizesByEdge.getOrDefault(edge, Map.of()).keySet());
    }
}
