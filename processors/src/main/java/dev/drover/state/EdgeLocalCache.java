package dev.drover.state;

import dev.drover.spi.EdgeLocalObjects;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The watch cache of the edges' own objects that a dialect asks to see, none of which is a copy. The edges' watches
 * write it, and any thread may read it.
 */
public final class EdgeLocalCache {
    private final Map<String, EdgeLocalObjects> byEdge = new ConcurrentHashMap<>();
    private final ChangeBus changes = new ChangeBus();

    /** A live view, by edge name. */
    public Map<String, EdgeLocalObjects> byEdge() {
        return Collections.unmodifiableMap(byEdge);
    }

    /** The bus that announces each object that changes, and each change to an edge's listing. */
    public ChangeBus changes() {
        return changes;
    }

    public void put(String edge, EdgeLocalObjects edgeLocalObjects) {
        byEdge.put(edge, edgeLocalObjects);
        announce(edge, edgeLocalObjects);
    }

    public void remove(String edge) {
        Optional.ofNullable(byEdge.remove(edge)).ifPresent(last -> announce(edge, last));
    }

    private void announce(String edge, EdgeLocalObjects edgeLocalObjects) {
        changes.publish(new ChangeEvent.OfEdgeKind(
                new ChangeEvent.EdgeKind(edge, edgeLocalObjects.selector().kind())));
    }
}
