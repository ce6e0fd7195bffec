package dev.drover.cli.read;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.cli.hub.BlockingKubeClient;
import dev.drover.core.DroverException;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HubObject;
import dev.drover.core.LabelSelector;
import dev.drover.core.MatchResult;
import dev.drover.core.TransportType;
import dev.drover.edge.EdgeConnections;
import dev.drover.hub.HubConnection;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.http.ApiReader;
import dev.drover.placement.rules.LabelSelectorText;
import dev.drover.pull.hub.PullTransport;
import dev.drover.settings.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** Dials push edges with the kubeconfigs that the hub stores for them, which only an admin can read. */
final class DirectEdgeAccess implements EdgeAccess {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private final DroverException noGateway;
    private final Map<String, EdgeClusterSpec> edges = new TreeMap<>();
    private final HubConnection hub;
    private final EdgeConnections connections;

    /** {@code noGateway} says why the gateway is not used. It is all that there is to say to an account of a team. */
    DirectEdgeAccess(BlockingKubeClient hub, Settings settings, DroverException noGateway) {
        if (hub.get(ApiPaths.collection(BlockingKubeClient.API, "edgeclusters", "") + "?limit=1")
                        .code()
                == 403) {
            throw noGateway;
        }
        hub.list("edgeclusters").stream()
                .map(object -> EdgeClusterSpec.of(HubObject.of((ObjectNode) object)))
                .forEach(edge -> edges.put(edge.name(), edge));
        String identity = hub.await(hub.server().clusterUid(TIMEOUT));
        this.noGateway = noGateway;
        this.hub = new HubConnection(hub.server(), identity, () -> {});
        this.connections = new EdgeConnections(hub.clients(), settings.credentialCommands(), System::nanoTime);
    }

    @Override
    public List<String> edges(String selector, Optional<String> intendedPath) {
        LabelSelector wanted = LabelSelectorText.parse(selector);
        return edges.values().stream()
                .filter(edge -> wanted.test(edge.labels()) == MatchResult.YES)
                .map(EdgeClusterSpec::name)
                .toList();
    }

    @Override
    public <T> T read(String name, Function<ApiReader, T> reads) {
        EdgeClusterSpec edge = edges.get(name);
        if (edge == null) {
            throw new DroverException("the hub has no such EdgeCluster; `drover status` lists the edges");
        }
        if (edge.hasAgent()) {
            throw new DroverException(
                    edge.transport() == TransportType.PULL
                            ? PullTransport.HAS_MAILBOX
                            : "it is out of reach without the gateway: " + noGateway.getMessage());
        }
        try {
            return EdgeAccess.withPlainFailure(
                    name,
                    () -> reads.apply(connections
                            .open(name)
                            .session(edge, hub, TIMEOUT)
                            .join()
                            .server()));
        } finally {
            connections.forget(name);
        }
    }
}
