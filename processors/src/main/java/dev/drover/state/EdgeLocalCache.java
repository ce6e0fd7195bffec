package dev.drover.state;

import dev.drover.spi.EdgeLocalObjects;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** What the edges show of their own objects, at a dialect's wish. None of that is a copy. */
public final class EdgeLocalCache {
    private final Map<String, EdgeLocalObjects> byEdge = new ConcurrentHashMap<>();
    private final ChangeBus feed = new ChangeBus();

    /** A view. */
    public Map<String, EdgeLocalObjects> byEdge() {
        return Collections.unmodifiableMap(byEdge);
    }

    /** Tells of each object that changes, and of each change to an edge's listing. */
    public ChangeBus feed() {
        return feed;
    }

    public void put(String edge, EdgeLocalObjects edgeLocalObjects) {
        byEdge.put(edge, edgeLocalObjects);
        announce(edge, edgeLocalObjects);
    }

    public void remove(String edge) {
        Optional.ofNullable(byEdge.remove(edge)).ifPresent(last -> announce(edge, last));
    }

    private void announce(String edge, EdgeLocalObjects edgeLocalObjects) {
        feed.publish(new ChangeEvent.OfEdgeKind(
                new ChangeEvent.EdgeKind(edge, edgeLocalObjects.interest().kind())));
    }
}
