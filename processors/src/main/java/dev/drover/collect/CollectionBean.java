package dev.drover.collect;

import dev.drover.camel.contract.Headers;
import dev.drover.collect.rules.MirrorKey;
import dev.drover.core.ObjectKey;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.camel.Header;
import org.apache.camel.Message;

/**
 * The Camel bean {@code collections}: keeps each edge's watches in step with the rules, and finds the mirrors that are
 * due. The queue runs one exchange at a time for each edge.
 */
public record CollectionBean(CollectionIndex index, CollectProblemIndex problems) {
    private static final Duration HUB_LIST_INTERVAL = Duration.ofSeconds(2);

    public List<String> outdatedEdges() {
        return index.outdatedEdges();
    }

    /** The edge whose Namespace of mirrors a hub object is, or is in. */
    public List<String> edgesOf(ObjectKey object) {
        return MirrorKey.edgeOf(object.ownNamespace()).stream().toList();
    }

    /** The mirror whose name a hub object has. */
    public List<MirrorKey> mirrorsNamed(ObjectKey object) {
        return MirrorKey.ofMirror(object).stream().toList();
    }

    /**
     * Starts, checks and stops the watches of the edge in the body. The delay header says when to do so again, and is
     * absent once the edge has neither a rule nor a mirror.
     */
    public void refresh(Message message) {
        String edge = message.getBody(String.class);
        message.setHeader(Headers.EDGE, edge);
        if (!index.context().isHubListed()) {
            message.setHeader(Headers.DELAY, HUB_LIST_INTERVAL);
            return;
        }
        EdgeCollection collection = index.open(edge);
        Duration delay = collection.refresh();
        if (collection.isEmpty()) {
            index.remove(edge);
        } else {
            message.setHeader(Headers.DELAY, delay);
        }
    }

    public List<MirrorKey> dueMirrors(@Header(Headers.EDGE) String edge) {
        return index.find(edge).map(EdgeCollection::dueMirrors).orElse(List.of());
    }

    /** Records the edge's problems, and returns the policies whose status changes with them. */
    public List<ObjectKey> recordProblems(@Header(Headers.EDGE) String edge) {
        EdgeCollection collection = index.find(edge).orElse(null);
        if (collection == null) {
            return problems.put(edge, Map.of());
        }
        return problems.has(edge) || collection.hasReported() ? problems.put(edge, collection.problems()) : List.of();
    }
}
