package dev.drover.hub;

import dev.drover.kube.Ledger;
import dev.drover.model.Catalog;
import dev.drover.model.HubObject;
import dev.drover.model.Kind;
import dev.drover.model.Resource;
import dev.drover.store.Listing;
import dev.drover.store.Store;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Fills a store from one listing of the hub, for a command that only looks. Each call waits for its answers. */
public final class HubSnapshot {
    private final Store store;
    private final Hub hub;

    public HubSnapshot(Store store, Hub hub) {
        this.store = store;
        this.hub = hub;
    }

    /** Takes the kinds that the pipeline would watch. */
    public void serve(Catalog catalog) {
        Map<Kind, Resource> resources = new HashMap<>(catalog.resources());
        resources.values().removeIf(resource -> !HubWatches.isWatchable(resource));
        store.hub().setServedKinds(catalog);
        store.hub().setCatalog(new Catalog(resources, catalog.failedGroups()));
    }

    /** Fails if policies or edges cannot be listed. The failure of any other kind is left in its listing. */
    public void list(Resource resource) {
        Kind kind = resource.kind();
        try {
            hub.server().list(resource, "").join().forEach(object -> store.hub().put(HubObject.of(object)));
            store.hub().setListing(kind, Listing.COMPLETE);
        } catch (CompletionException e) {
            if (store.hub().dialects().steeringKinds().contains(kind)) {
                throw e;
            }
            store.hub().setListing(kind, HubIntake.failure(kind, e));
        }
    }

    /**
     * The hub's ledger, whose changes stay in memory. It is read after the edges, or a copy that a running Drover has
     * written meanwhile would show the hub to be behind.
     */
    public HubLedger ledger() {
        Ledger stored = HubLedger.open(hub, store.hubId()).join().current();
        store.counter().raised(LedgerNotes.count(stored));
        HubLedger.Storage nowhere = new HubLedger.Storage() {
            @Override
            public CompletableFuture<Ledger> read() {
                return CompletableFuture.completedFuture(stored);
            }

            @Override
            public CompletableFuture<Ledger> write(Ledger next) {
                return CompletableFuture.completedFuture(next);
            }
        };
        return new HubLedger(nowhere, stored, () -> {});
    }
}
