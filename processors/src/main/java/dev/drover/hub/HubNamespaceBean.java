package dev.drover.hub;

import dev.drover.core.ObjectKey;
import dev.drover.kube.api.NamespaceFinalizer;
import dev.drover.kube.http.KubeClient;
import dev.drover.state.HubQueries;
import java.util.concurrent.CompletableFuture;

/** The bean {@code hubNamespaces}: lets a deleted Namespace go that an APIService meant for the edges holds up. */
public final class HubNamespaceBean {
    private final HubQueries store;
    private final NamespaceFinalizer finalizer;

    public HubNamespaceBean(HubQueries store, KubeClient server) {
        this.store = store;
        this.finalizer =
                new NamespaceFinalizer(server, discovery -> HubApiServices.groupsInDoubt(server, store, discovery));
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
