package dev.drover.placement;

import dev.drover.core.ObjectKey;
import dev.drover.placement.rules.Overlap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The overlaps that are in force for each policy. The policies route writes it, and any thread may read it. */
public final class OverlapIndex {
    private final Map<ObjectKey, List<Overlap>> byPolicy = new ConcurrentHashMap<>();

    /** Puts a policy's overlaps into force, and returns whether that is a change. */
    public boolean put(ObjectKey policy, List<Overlap> overlaps) {
        List<Overlap> before = overlaps.isEmpty() ? byPolicy.remove(policy) : byPolicy.put(policy, overlaps);
        return !overlaps.equals(Objects.requireNonNullElse(before, List.of()));
    }

    /** The overlap in which a policy has left an edge. */
    public Optional<Overlap> find(ObjectKey policy, String edge) {
        return byPolicy.getOrDefault(policy, List.of()).stream()
                .filter(overlap -> overlap.from().contains(edge))
                .findFirst();
    }

    public boolean isEmpty() {
        return byPolicy.isEmpty();
    }
}
