package dev.drover.collect;

import dev.drover.camel.contract.Headers;
import dev.drover.collect.rules.MirrorKey;
import dev.drover.hub.HubReader;
import dev.drover.hub.StatusWriter;
import dev.drover.spi.HubWrite;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.camel.Exchange;

/**
 * The Camel bean {@code mirrors}: the steps of one mirror's reconcile. The queue runs one exchange at a time for each
 * mirror, and the exchange carries its {@link MirrorReconcile}.
 */
public record MirrorBean(CollectionIndex index, HubReader hub) {
    private static final String RECONCILE = "DroverMirrorReconcile";
    private static final String MIRROR = "DroverMirror";

    /** Starts to reconcile the mirror in the body, if that is due and possible. Returns whether it has. */
    public boolean begin(Exchange exchange) {
        MirrorKey key = exchange.getMessage().getBody(MirrorKey.class);
        exchange.getMessage().setHeader(MIRROR, key);
        exchange.getMessage().setHeader(Headers.EDGE, key.edge());
        EdgeCollection collection = index.find(key.edge()).orElse(null);
        if (collection == null) {
            return false;
        }
        Optional<MirrorOutcome.Inputs> inputs = collection.begin(key);
        if (inputs.isEmpty()
                && collection.outcomeOf(key).isEmpty()
                && index.context().isHubListed()) {
            index.countCachedMirror(key); // Someone may have deleted a lost edge's mirror, which frees its room.
        }
        inputs.ifPresent(each -> exchange.setProperty(RECONCILE, new MirrorReconcile(index, collection, key, each)));
        return inputs.isPresent();
    }

    public CompletableFuture<Void> readOriginal(Exchange exchange) {
        return reconcileOf(exchange).readOriginal();
    }

    public CompletableFuture<Void> readMirror(Exchange exchange) {
        return reconcileOf(exchange).readMirror(hub);
    }

    /** Makes the body the next {@link HubWrite}, and sets its header. */
    public void planWrite(Exchange exchange) {
        HubWrite write = reconcileOf(exchange).plan();
        exchange.getMessage().setBody(write);
        Headers.setCase(exchange.getMessage(), write);
    }

    /** Records the hub's answer in the body. Returns a line for the log if the hub has newly refused the write. */
    public List<String> recordResult(Exchange exchange) {
        MirrorReconcile reconcile = reconcileOf(exchange);
        return reconcile.recordResult(exchange.getMessage().getBody(StatusWriter.Result.class)).stream()
                .map(problem -> reconcile.key() + ": " + problem.message())
                .toList();
    }

    /** Records the outcome, and returns whether to try again. */
    public boolean finish(Exchange exchange) {
        return reconcileOf(exchange).finish();
    }

    private static MirrorReconcile reconcileOf(Exchange exchange) {
        return exchange.getProperty(RECONCILE, MirrorReconcile.class);
    }
}
