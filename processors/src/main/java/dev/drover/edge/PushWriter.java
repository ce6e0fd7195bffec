package dev.drover.edge;

import dev.drover.model.CopyKey;
import dev.drover.model.ObjectKey;
import dev.drover.model.Resource;
import dev.drover.plan.Action;
import dev.drover.plan.Outcome;
import dev.drover.store.EdgeState;
import dev.drover.store.Store;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Performs the pipeline's calls through each edge's own API server. */
public final class PushWriter implements EdgeWriter {
    private final Store store;
    private final Links links;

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
        String version =
                state.watched(key.kind()).map(EdgeState.Watched::version).orElseGet(resource::preferredVersion);
        return new Calls(link.server(), store.hubId(), store.counter().value(), timeout)
                .perform(resource, version, key, call)
                .thenApply(outcome -> {
                    if (outcome instanceof Outcome.Lacking lacking && lacking.need() == Action.Need.KIND) {
                        link.doubtCatalog();
                    }
                    return outcome;
                });
    }
}
