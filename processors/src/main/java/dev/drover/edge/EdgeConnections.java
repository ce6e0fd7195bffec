package dev.drover.edge;

import dev.drover.core.Ticker;
import dev.drover.edge.watch.ValueInterner;
import dev.drover.kube.config.CredentialCommand;
import dev.drover.kube.http.KubeClientFactory;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Keeps one {@link EdgeConnection} for each edge that has been asked for. The pipeline and users' routes each have an
 * instance, so that neither closes a client that the other is using. Any thread may call it.
 */
public final class EdgeConnections {
    private final Map<String, EdgeConnection> connections = new ConcurrentHashMap<>();
    private final Function<String, EdgeConnection> factory;

    public EdgeConnections(KubeClientFactory clients, Map<String, CredentialCommand> commands, Ticker ticker) {
        ValueInterner discoveries = new ValueInterner();
        this.factory = edge -> new EdgeConnection(edge, clients, commands, discoveries, ticker);
    }

    public EdgeConnection open(String edge) {
        return connections.computeIfAbsent(edge, factory);
    }

    /** Closes the edge's client, if there is one. */
    public void forget(String edge) {
        Optional.ofNullable(connections.remove(edge)).ifPresent(EdgeConnection::close);
    }
}
