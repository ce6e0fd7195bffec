package dev.drover.kamelet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.DroverException;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ticker;
import dev.drover.edge.EdgeClientProvider;
import dev.drover.hub.HubConnection;
import dev.drover.kube.api.DiscoveryClient;
import dev.drover.kube.http.ApiPaths;
import dev.drover.kube.http.ApiRequest;
import dev.drover.kube.http.KubeClient;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The way to one edge for users' routes. It only reads: the edge's ledger and status are the pipeline's. */
final class KameletEdgeConnection implements AutoCloseable {
    private static final Duration FRESH = Duration.ofMinutes(1);

    record Contact(KubeClient server, ApiDiscovery catalog, ObjectKey secret, long time) {}

    private final HubConnection hub;
    private final EdgeClientProvider clientProvider;
    private final Ticker ticker;
    private volatile @Nullable Contact last;

    KameletEdgeConnection(HubConnection hub, EdgeClientProvider clientProvider, Ticker ticker) {
        this.hub = hub;
        this.clientProvider = clientProvider;
        this.ticker = ticker;
    }

    /** Reads the edge's Secret and discovery anew once a minute, and after {@link #doubt}. */
    CompletableFuture<Contact> contact(EdgeClusterSpec edge, Duration timeout) {
        if (edge.hasAgent()) {
            return CompletableFuture.failedFuture(
                    new DroverException("it is a pull edge, which only policies reach, through its mailbox"));
        }
        Contact known = last;
        ObjectKey secret = edge.secret();
        if (known != null && known.secret().equals(secret) && !ticker.hasPassed(FRESH, known.time())) {
            return CompletableFuture.completedFuture(known);
        }
        doubt();
        String path = ApiPaths.object("v1", "secrets", secret.namespace(), secret.name());
        return hub.server()
                .send(ApiRequest.get(path).within(timeout))
                .thenApply(response -> connect(secret, response.ifFound().map(found -> found.path("data"))))
                .thenCompose(server -> discover(server, timeout).thenApply(discovery -> {
                    Contact made = new Contact(server, discovery, secret, ticker.nanos());
                    last = made;
                    return made;
                }));
    }

    private synchronized KubeClient connect(ObjectKey secret, Optional<JsonNode> data) {
        clientProvider.use(secret, data.map(Json::stringMap).orElse(null));
        return clientProvider.server();
    }

    private CompletableFuture<ApiDiscovery> discover(KubeClient server, Duration timeout) {
        return server.identity(timeout).thenCompose(identity -> {
            if (identity.equals(hub.identity())) {
                throw new DroverException("its kubeconfig points at the hub itself");
            }
            return DiscoveryClient.whole(server);
        });
    }

    void doubt() {
        last = null;
    }

    @Override
    public synchronized void close() {
        doubt();
        clientProvider.close();
    }
}
