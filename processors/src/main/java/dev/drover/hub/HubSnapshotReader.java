package dev.drover.hub;

import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.ledger.HubLedgerCodec;
import dev.drover.ledger.Ledger;
import dev.drover.state.CacheSyncState;
import dev.drover.state.HubCache;
import dev.drover.state.RestoreGuard;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Fills a {@link HubCache} from one list of each hub kind, for a command that only reads. Each call blocks. */
public record HubSnapshotReader(HubCache hubCache, RestoreGuard restoreGuard, HubConnection hub) {

    public void setServedKinds(ApiDiscovery discovery) {
        HubWatches.setServedKinds(hubCache, discovery);
    }

    /** Whether a kind tells which other objects are selected, and so of which the content is to be kept. */
    public boolean isListedFirst(Kind kind) {
        return HubWatches.rankOf(kind, hubCache) == 0;
    }

    /** Fails if policies or edges cannot be listed. The failure of any other kind is recorded in the cache. */
    public void list(ApiResource resource) {
        Kind kind = resource.kind();
        try {
            hub.server()
                    .forEach(resource, "", object -> hubCache.observe(HubObject.of(object)))
                    .join();
            hubCache.setListing(kind, CacheSyncState.COMPLETE);
        } catch (CompletionException e) {
            if (hubCache.dialects().controlKinds().contains(kind)) {
                throw e;
            }
            hubCache.setListing(kind, HubEventHandler.failure(kind, e));
        }
    }

    /**
     * The hub's ledger, whose changes stay in memory. It is read after the edges, or a copy that a running Drover has
     * written meanwhile would show the hub to be behind.
     */
    public HubLedger ledger() {
        Ledger stored = HubLedger.open(hub, hubCache.id()).join().current();
        restoreGuard.recordRaised(HubLedgerCodec.epoch(stored));
        HubLedger.Storage inMemory = new HubLedger.Storage() {
            @Override
            public CompletableFuture<Ledger> read() {
                return CompletableFuture.completedFuture(stored);
            }

            @Override
            public CompletableFuture<Ledger> write(Ledger next) {
                return CompletableFuture.completedFuture(next);
            }
        };
        return new HubLedger(inMemory, stored, () -> {});
    }
}
