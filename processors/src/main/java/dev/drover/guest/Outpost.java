package dev.drover.guest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.edge.Credentials;
import dev.drover.hub.Hub;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiServer;
import dev.drover.kube.Discovery;
import dev.drover.kube.Request;
import dev.drover.model.Catalog;
import dev.drover.model.DroverException;
import dev.drover.model.Edge;
import dev.drover.model.Json;
import dev.drover.model.ObjectKey;
import dev.drover.model.Ticker;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The way to one edge for users' routes. It only reads: the edge's ledger and status are the pipeline's. */
final class Outpost implements AutoCloseable {
    private static final Duration FRESH = Duration.ofMinutes(1);

    record Contact(ApiServer server, Catalog catalog, ObjectKey secret, long time) {}

    private final Hub hub;
    private final Credentials credentials;
    private final Ticker ticker;
    private volatile @Nullable Contact last;

    Outpost(Hub hub, Credentials credentials, Ticker ticker) {
        this.hub = hub;
        this.credentials = credentials;
        this.ticker = ticker;
    }

    /** Reads the edge's Secret and discovery anew once a minute, and after {@link #doubt}. */
    CompletableFuture<Contact> contact(Edge edge, Duration timeout) {
        if (edge.isPull()) {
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
                .send(Request.get(path).within(timeout))
                .thenApply(reply -> connect(secret, reply.ifFound().map(found -> found.path("data"))))
                .thenCompose(server -> discover(server, timeout).thenApply(catalog -> {
                    Contact made = new Contact(server, catalog, secret, ticker.nanos());
                    last = made;
                    return made;
                }));
    }

    private synchronized ApiServer connect(ObjectKey secret, Optional<JsonNode> data) {
        credentials.use(secret, data.map(Json::stringMap).orElse(null));
        return credentials.server();
    }

    private CompletableFuture<Catalog> discover(ApiServer server, Duration timeout) {
        return server.identity(timeout).thenCompose(identity -> {
            if (identity.equals(hub.identity())) {
                throw new DroverException("its kubeconfig points at the hub itself");
            }
            return Discovery.whole(server);
        });
    }

    void doubt() {
        last = null;
    }

    @Override
    public synchronized void close() {
        doubt();
        credentials.close();
    }
}
