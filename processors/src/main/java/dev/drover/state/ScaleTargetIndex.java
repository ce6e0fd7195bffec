package dev.drover.state;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.ObjectKey;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Indexes which of the hub's autoscalers scale which workloads. The {@link HubCache} writes it, and any thread may read
 * it. A deleted autoscaler stays listed until it is forgotten, since its copies go on scaling until they are withdrawn.
 */
public final class ScaleTargetIndex {
    @GuardedBy("this")
    private final Map<ObjectKey, ObjectKey> targets = new HashMap<>();

    @GuardedBy("this")
    private final Map<ObjectKey, Set<ObjectKey>> everScaled = new HashMap<>();

    /** Read without the lock, for the verdict on every copy. */
    private final Map<ObjectKey, Set<ObjectKey>> autoscalers = new ConcurrentHashMap<>();

    synchronized void put(ObjectKey autoscaler, ObjectKey target) {
        ObjectKey before = targets.put(autoscaler, target);
        if (before != null && !before.equals(target)) {
            unlist(autoscaler, before);
        }
        everScaled.computeIfAbsent(autoscaler, same -> new HashSet<>()).add(target);
        autoscalers
                .computeIfAbsent(target, same -> ConcurrentHashMap.newKeySet())
                .add(autoscaler);
    }

    public Set<ObjectKey> autoscalersOf(ObjectKey workload) {
        return autoscalers.getOrDefault(workload, Set.of());
    }

    /** The workload that an autoscaler scales, and those that it has scaled since Drover's start. */
    public synchronized List<ObjectKey> workloadsOf(ObjectKey autoscaler) {
        return List.copyOf(everScaled.getOrDefault(autoscaler, Set.of()));
    }

    synchronized void forget(ObjectKey autoscaler) {
        everScaled.remove(autoscaler);
        Optional.ofNullable(targets.remove(autoscaler)).ifPresent(target -> unlist(autoscaler, target));
    }

    private void unlist(ObjectKey autoscaler, ObjectKey target) {
        autoscalers.computeIfPresent(target, (same, keys) -> keys.remove(autoscaler) && keys.isEmpty() ? null : keys);
    }
}
