package dev.drover.state;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.CopyKey;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.placement.rules.AutoscalerKinds;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Indexes which workload each autoscaler's copy scales, as its edge shows it. After a restart, nothing else tells that
 * of an autoscaler which has been deleted on the hub and not yet withdrawn. It is a part of the {@link CopyIndex}.
 */
final class EdgeAutoscalerIndex {
    @GuardedBy("this")
    private final Map<CopyKey, CopyKey> workloads = new HashMap<>();

    /** Read without the lock, for the verdict on every copy. */
    private final Map<CopyKey, Set<CopyKey>> byWorkload = new ConcurrentHashMap<>();

    /** Indexes a copy, if that is an autoscaler. */
    synchronized void recordObserved(CopyKey copy, ObservedCopy observed) {
        AutoscalerKinds.targetOf(copy.object(), observed.provenance().metadata())
                .map(target -> new CopyKey(copy.edge(), target))
                .filter(workload -> !workload.equals(workloads.get(copy)))
                .ifPresent(workload -> {
                    forget(copy);
                    workloads.put(copy, workload);
                    byWorkload
                            .computeIfAbsent(workload, same -> ConcurrentHashMap.newKeySet())
                            .add(copy);
                });
    }

    Set<CopyKey> of(CopyKey workload) {
        return byWorkload.getOrDefault(workload, Set.of());
    }

    synchronized Optional<CopyKey> forget(CopyKey autoscaler) {
        Optional<CopyKey> workload = Optional.ofNullable(workloads.remove(autoscaler));
        workload.ifPresent(key ->
                byWorkload.computeIfPresent(key, (same, all) -> all.remove(autoscaler) && all.isEmpty() ? null : all));
        return workload;
    }
}
