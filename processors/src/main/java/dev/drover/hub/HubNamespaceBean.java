package dev.drover.hub;

import static dev.drover.kube.api.NamespaceFinalizer.waitsForDiscovery;

import dev.drover.core.HubObject;
import dev.drover.core.ObjectKey;
import dev.drover.kube.api.NamespaceFinalizer;
import dev.drover.kube.http.KubeClient;
import dev.drover.state.HubQueries;
import java.util.concurrent.CompletableFuture;

/** The bean {@code hubNamespaces}: finishes the deletion of a Namespace that an APIService for the edges holds up. */
public record HubNamespaceBean(HubQueries hub, KubeClient server) {

    public boolean isStuck(ObjectKey namespace) {
        HubObject object = hub.get(namespace).orElse(null);
        return object != null
                && object.isDeleting()
                && waitsForDiscovery(object.status().tree());
    }

    /** Removes the finalizer of an empty Namespace. The result says whether it was removed. */
    public CompletableFuture<Boolean> finishDeletion(ObjectKey namespace) {
        return new NamespaceFinalizer(
                        server, discovery -> HubApiServices.groupsThatMayHoldObjects(server, hub, discovery))
                .finish(namespace.name());
    }
}
