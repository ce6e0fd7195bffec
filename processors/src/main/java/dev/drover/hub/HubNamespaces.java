package dev.drover.hub;

import dev.drover.kube.ApiServer;
import dev.drover.kube.NamespaceFinalizer;
import dev.drover.model.ObjectKey;
import dev.drover.store.HubStore;
import java.util.concurrent.CompletableFuture;

/** The bean {@code hubNamespaces}: lets a deleted Namespace go that an APIService meant for the edges holds up. */
public final class HubNamespaces {
    private final HubStore store;
    private final NamespaceFinalizer finalizer;

    public HubNamespaces(HubStore store, ApiServer server) {
        this.store = store;
        this.finalizer =
                new NamespaceFinalizer(server, catalog -> HubApiServices.groupsInDoubt(server, store, catalog));
    }

    public boolean isStuck(ObjectKey namespace) {
        return store.get(namespace)
                .filter(object -> object.isDeleting()
                        && NamespaceFinalizer.waitsForDiscovery(object.status().tree()))
                .isPresent();
    }

    /** Removes the finalizer of an empty Namespace. The result says whether it was removed. */
    public CompletableFuture<Boolean> finishDeletion(ObjectKey namespace) {
        return finalizer.finish(namespace.name());
    }
}
