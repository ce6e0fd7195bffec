package dev.drover.restart;

import dev.drover.core.ObjectKey;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * Records which workloads with {@code restartOnChange} have named which ConfigMaps and Secrets, on any edge and in any
 * revision. The exchanges of copies write it, and any thread may read it.
 */
final class SettingReaderIndex {
    /** For each workload, the ticker's reading when it first named each setting. The inner maps are immutable. */
    private final Map<ObjectKey, Map<ObjectKey, Long>> named = new ConcurrentHashMap<>();

    /** The sets are immutable. */
    private final Map<ObjectKey, Set<ObjectKey>> readers = new ConcurrentHashMap<>();

    synchronized void add(ObjectKey workload, List<ObjectKey> settings, long now) {
        if (settingsOf(workload).keySet().containsAll(settings)) {
            return;
        }
        Map<ObjectKey, Long> next = new HashMap<>(settingsOf(workload));
        for (ObjectKey setting : settings) {
            next.putIfAbsent(setting, now);
            Set<ObjectKey> all = new HashSet<>(readersOf(setting));
            all.add(workload);
            readers.put(setting, Set.copyOf(all));
        }
        named.put(workload, Map.copyOf(next));
    }

    /** Forgets a workload that passes the test. The test runs under the lock, so that no {@link #add} is lost. */
    synchronized void removeIf(ObjectKey workload, Predicate<ObjectKey> isGone) {
        if (isGone.test(workload)) {
            for (ObjectKey setting : settingsOf(workload).keySet()) {
                Set<ObjectKey> rest = new HashSet<>(readersOf(setting));
                rest.remove(workload);
                readers.compute(setting, (same, old) -> rest.isEmpty() ? null : Set.copyOf(rest));
            }
            named.remove(workload);
        }
    }

    Map<ObjectKey, Long> settingsOf(ObjectKey workload) {
        return named.getOrDefault(workload, Map.of());
    }

    Set<ObjectKey> readersOf(ObjectKey setting) {
        return readers.getOrDefault(setting, Set.of());
    }
}
