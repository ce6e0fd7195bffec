package dev.drover.edge;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.drover.model.CopyKey;
import dev.drover.model.DroverException;
import dev.drover.model.ObjectKey;
import dev.drover.model.Order;
import dev.drover.model.Resource;
import dev.drover.plan.Action;
import dev.drover.plan.Outcome;
import dev.drover.store.EdgeState;
import dev.drover.store.Store;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Performs the pipeline's calls through each edge's own API server. */
public final class PushWriter implements EdgeWriter {
    /** Edges take their copies in much the same order, so only the latest bodies are worth keeping. */
    private static final int BODY_CHARACTERS = 4 << 20;

    private final Store store;
    private final Links links;
    private final SchemaReader schemas = new SchemaReader();
    private final Cache<Order.Put, ApplyBody> bodies = Caffeine.newBuilder()
            .weakKeys()
            .maximumWeight(BODY_CHARACTERS)
            .<Order.Put, ApplyBody>weigher((put, body) -> body.rest().length())
            .executor(Runnable::run)
            .build();

    public PushWriter(Store store, Links links) {
        this.store = store;
        this.links = links;
    }

    @Override
    public CompletableFuture<Outcome> perform(CopyKey copy, Action.Call call, Duration timeout) {
        ObjectKey key = copy.object();
        EdgeState state = store.edges().get(copy.edge());
        Link link = links.find(copy.edge()).orElse(null);
        Resource resource = state.catalog().find(key.kind()).orElse(null);
        if (link == null || resource == null || !state.isConnected()) {
            return CompletableFuture.completedFuture(new Outcome.Stale());
        }
        if (call instanceof Action.ReadSchema read) {
            return schemas.read(link.server(), key.kind(), read, timeout);
        }
        String version =
                state.watched(key.kind()).map(EdgeState.Watched::version).orElseGet(resource::preferredVersion);
        return new Calls(link.server(), store.hubId(), store.counter().value(), timeout, this::body)
                .perform(resource, version, key, call)
                .thenApply(outcome -> {
                    if (outcome instanceof Outcome.Lacking lacking && lacking.need() == Action.Need.KIND) {
                        link.doubtCatalog();
                    }
                    return outcome;
                });
    }

    @Override
    public CompletableFuture<Void> recordCount(String edge) {
        return links.find(edge)
                .map(link -> link.awaitCountInLedger(store.counter().value()))
                .orElseGet(() -> CompletableFuture.failedFuture(new DroverException("the edge is not connected")));
    }

    private ApplyBody body(Order.Put put, long count) {
        ApplyBody body = bodies.getIfPresent(put);
        if (body == null || body.count() != count) {
            body = ApplyBody.of(put, count);
            bodies.put(put, body);
        }
        return body;
    }
}
