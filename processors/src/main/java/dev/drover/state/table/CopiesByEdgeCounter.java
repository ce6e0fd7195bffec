package dev.drover.state.table;

import dev.drover.core.CopyKey;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Counts some of the copies by edge and by namespace, so that a search for them reads only the edges that have any. A
 * Namespace counts as being in itself. Any thread may call it.
 */
public final class CopiesByEdgeCounter {
    private final Map<String, Integer> byEdge = new HashMap<>();
    private final Map<String, Map<String, Integer>> byNamespace = new HashMap<>();

    public void update(CopyKey key, boolean wasCounted, boolean isCounted) {
        if (wasCounted != isCounted) {
            add(key, isCounted ? 1 : -1);
        }
    }

    private synchronized void add(CopyKey key, int step) {
        add(byEdge, key.edge(), step);
        byNamespace.compute(key.object().ownNamespace(), (same, known) -> {
            Map<String, Integer> edges = known == null ? new HashMap<>() : known;
            add(edges, key.edge(), step);
            return edges.isEmpty() ? null : edges;
        });
    }

    private static void add(Map<String, Integer> counts, String edge, int step) {
        counts.merge(edge, step, (count, more) -> count + more == 0 ? null : count + more);
    }

    public synchronized boolean hasAnyOn(String edge) {
        return byEdge.containsKey(edge);
    }

    public synchronized List<String> edges() {
        return List.copyOf(byEdge.keySet());
    }

    public synchronized List<String> edgesWithAnyIn(String namespace) {
        return List.copyOf(byNamespace.getOrDefault(namespace, Map.of()).keySet());
    }
}
