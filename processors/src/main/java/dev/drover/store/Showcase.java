package dev.drover.store;

import dev.drover.model.Originals;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** What the edges show of their own objects, at a dialect's wish. None of that is a copy. */
public final class Showcase {
    private final Map<String, Originals> byEdge = new ConcurrentHashMap<>();
    private final Feed feed = new Feed();

    /** A view. */
    public Map<String, Originals> byEdge() {
        return Collections.unmodifiableMap(byEdge);
    }

    /** Tells of each object that changes, and of each change to an edge's listing. */
    public Feed feed() {
        return feed;
    }

    public void put(String edge, Originals originals) {
        byEdge.put(edge, originals);
        announce(edge, originals);
    }

    public void remove(String edge) {
        Optional.ofNullable(byEdge.remove(edge)).ifPresent(last -> announce(edge, last));
    }

    private void announce(String edge, Originals originals) {
        feed.publish(new Event.OfEdgeKind(
                new Event.EdgeKind(edge, originals.interest().kind())));
    }
}
