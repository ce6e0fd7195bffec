package dev.drover.kamelet;

import dev.drover.core.HubObject;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ticker;
import dev.drover.edge.EdgeClientProvider;
import dev.drover.hub.HubConnection;
import dev.drover.kube.config.CredentialCommand;
import dev.drover.kube.http.KubeClientFactory;
import dev.drover.spi.DialectSet;
import dev.drover.state.HubCache;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The {@link KameletEdgeConnection} of each edge that a user's route has asked for. */
final class KameletEdgeConnections {
    private final HubConnection hub;
    private final KubeClientFactory clients;
    private final Map<String, CredentialCommand> commands;
    private final Ticker ticker;
    private final Map<String, KameletEdgeConnection> outposts = new ConcurrentHashMap<>();

    /** Where credential commands find their edge's labels. */
    private final HubCache edges = new HubCache("", new DialectSet(List.of()));

    KameletEdgeConnections(
            HubConnection hub, KubeClientFactory clients, Map<String, CredentialCommand> commands, Ticker ticker) {
        this.hub = hub;
        this.clients = clients;
        this.commands = commands;
        this.ticker = ticker;
    }

    KameletEdgeConnection of(HubObject edgeCluster) {
        edges.put(edgeCluster);
        return outposts.computeIfAbsent(
                edgeCluster.key().name(),
                name -> new KameletEdgeConnection(
                        hub, new EdgeClientProvider(name, clients, commands, edges, () -> {}), ticker));
    }

    void forget(String edge) {
        Optional.ofNullable(outposts.remove(edge)).ifPresent(KameletEdgeConnection::close);
        edges.remove(ObjectKey.ofEdge(edge));
    }
}
