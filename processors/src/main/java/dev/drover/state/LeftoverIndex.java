package dev.drover.state;

import dev.drover.core.CopyKey;
import dev.drover.core.Problem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Indexes the copies that are unwanted, and those that are stuck: copies that have a problem, and that no policy is
 * known to want. A Namespace counts as being in itself. The lock of the {@link CopyIndex} guards it.
 */
final class LeftoverIndex {

    private final Map<String, Set<CopyKey>> unwantedByNamespace = new HashMap<>();
    private final Map<String, Map<CopyKey, Problem>> stuckByEdge = new HashMap<>();
    private final Map<String, Map<CopyKey, Problem>> stuckByNamespace = new HashMap<>();
    private final ChangeLog<String> namespacesWithChangedProblems = new ChangeLog<>();

    /** {@code problem} is null unless the copy is stuck. */
    void put(CopyKey key, @Nullable Problem problem, boolean isUnwanted) {
        String namespace = key.object().ownNamespace();
        if (!Objects.equals(
                problem, stuckByEdge.getOrDefault(key.edge(), Map.of()).get(key))) {
            set(stuckByEdge, key.edge(), key, problem);
            set(stuckByNamespace, namespace, key, problem);
            namespacesWithChangedProblems.append(List.of(namespace));
        }
        if (isUnwanted) {
            unwantedByNamespace
                    .computeIfAbsent(namespace, same -> new HashSet<>())
                    .add(key);
        } else {
            unwantedByNamespace.computeIfPresent(
                    namespace, (same, all) -> all.remove(key) && all.isEmpty() ? null : all);
        }
    }

    private static void set(
            Map<String, Map<CopyKey, Problem>> stuck, String name, CopyKey key, @Nullable Problem problem) {
        if (problem == null) {
            stuck.computeIfPresent(name, (same, all) -> all.remove(key) != null && all.isEmpty() ? null : all);
        } else {
            stuck.computeIfAbsent(name, same -> new HashMap<>()).put(key, problem);
        }
    }

    List<CopyKey> unwanted() {
        List<CopyKey> all = new ArrayList<>();
        unwantedByNamespace.values().forEach(all::addAll);
        return all;
    }

    List<CopyKey> unwantedIn(String namespace) {
        return List.copyOf(unwantedByNamespace.getOrDefault(namespace, Set.of()));
    }

    Map<CopyKey, Problem> stuck() {
        Map<CopyKey, Problem> all = new HashMap<>();
        stuckByEdge.values().forEach(all::putAll);
        return all;
    }

    Map<CopyKey, Problem> stuckOn(String edge) {
        return Map.copyOf(stuckByEdge.getOrDefault(edge, Map.of()));
    }

    Map<CopyKey, Problem> stuckIn(String namespace) {
        return Map.copyOf(stuckByNamespace.getOrDefault(namespace, Map.of()));
    }

    ChangeLog<String>.Cursor newStuckCursor() {
        return namespacesWithChangedProblems.newCursor();
    }
}
