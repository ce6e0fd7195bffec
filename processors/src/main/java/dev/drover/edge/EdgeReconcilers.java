package dev.drover.edge;

import dev.drover.core.DroverException;
import dev.drover.core.MatchResult;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Keeps one {@link EdgeReconciler} for each edge that this process connects to. Any thread may call it. */
public final class EdgeReconcilers implements AutoCloseable {
    private final Map<String, EdgeReconciler> reconcilers = new ConcurrentHashMap<>();
    private final EdgeConnections connections;
    private final HubFacts hubFacts;
    private final Function<EdgeConnection, EdgeReconciler> factory;

    public EdgeReconcilers(
            EdgeConnections connections, HubFacts hubFacts, Function<EdgeConnection, EdgeReconciler> factory) {
        this.connections = connections;
        this.hubFacts = hubFacts;
        this.factory = factory;
    }

    public EdgeReconciler open(String edge) {
        return reconcilers.computeIfAbsent(edge, name -> factory.apply(connections.open(name)));
    }

    public Optional<EdgeReconciler> find(String edge) {
        return Optional.ofNullable(reconcilers.get(edge));
    }

    /** Disconnects from an edge without changing anything on it. Returns whether the edge had a reconciler. */
    public boolean forget(String edge) {
        Optional<EdgeReconciler> reconciler = Optional.ofNullable(reconcilers.remove(edge));
        reconciler.ifPresent(EdgeReconciler::markDisconnected);
        connections.forget(edge);
        return reconciler.isPresent();
    }

    /**
     * Fails if the edge's cluster is the hub, or is served under another EdgeCluster's name. Two names for one cluster
     * would each withdraw what the other delivers.
     */
    public void refuseDuplicate(String edge) {
        EdgeReconciler reconciler = open(edge);
        String identity = reconciler.connection().identity();
        String servedBy = reconciler.ledger().servedBy();
        EdgeConnection.refuseHub(identity, hubFacts.identity());
        if (servedBy.isEmpty() || servedBy.equals(edge)) {
            return;
        }
        MatchResult otherExists = hubFacts.hasEdge(servedBy);
        boolean otherHasMoved = find(servedBy)
                .map(other -> other.connection().identity())
                .filter(theirs -> !theirs.isEmpty() && !theirs.equals(identity))
                .isPresent();
        if (otherExists == MatchResult.YES && !otherHasMoved) {
            throw new EdgeConfigurationException(
                    "Duplicate", "EdgeCluster " + servedBy + " already serves this cluster");
        }
        if (otherExists == MatchResult.UNKNOWN) {
            throw new DroverException("the ledger names another EdgeCluster, and the hub's are not all listed yet");
        }
    }

    HubFacts hubFacts() {
        return hubFacts;
    }

    @Override
    public void close() {
        reconcilers.values().forEach(reconciler -> {
            reconciler.markDisconnected();
            reconciler.connection().close();
        });
    }
}
