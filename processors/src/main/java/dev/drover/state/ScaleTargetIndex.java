package dev.drover.state;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Indexes which autoscalers scale which workloads. The {@link HubCache} writes one for the hub's objects, and the
 * {@link CopyIndex} one for the copies on edges. Any thread may read it.
 */
public final class ScaleTargetIndex<K> {
    @GuardedBy("this")
    private final Map<K, K> targets = new HashMap<>();

    @GuardedBy("this")
    private final Map<K, Set<K>> everScaled = new HashMap<>();

    /** Read without the lock, for the verdict on every copy. */
    private final Map<K, Set<K>> autoscalers = new ConcurrentHashMap<>();

    synchronized void put(K autoscaler, K target) {
        K before = targets.put(autoscaler, target);
        if (before != null && !before.equals(target)) {
            unlist(autoscaler, before);
        }
        everScaled.computeIfAbsent(autoscaler, same -> new HashSet<>()).add(target);
        autoscalers
                .computeIfAbsent(target, same -> ConcurrentHashMap.newKeySet())
                .add(autoscaler);
    }

    public Set<K> autoscalersOf(K workload) {
        return autoscalers.getOrDefault(workload, Set.of());
    }

    /** The workload that an autoscaler scales, and those that it has scaled since Drover's start. */
    public synchronized List<K> workloadsOf(K autoscaler) {
        return List.copyOf(everScaled.getOrDefault(autoscaler, Set.of()));
    }

    /** Returns the workload that the autoscaler scaled last. */
    synchronized Optional<K> forget(K autoscaler) {
        everScaled.remove(autoscaler);
        Optional<K> target = Optional.ofNullable(targets.remove(autoscaler));
        target.ifPresent(workload -> unlist(autoscaler, workload));
        return target;
    }

    private void unlist(K autoscaler, K target) {
        autoscalers.computeIfPresent(target, (same, keys) -> keys.remove(autoscaler) && keys.isEmpty() ? null : keys);
    }
}
