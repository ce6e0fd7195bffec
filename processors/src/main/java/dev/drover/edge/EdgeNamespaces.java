package dev.drover.edge;

import dev.drover.kube.NamespaceFinalizer;
import dev.drover.model.CopyKey;
import dev.drover.model.Edge;
import dev.drover.store.Copy;
import dev.drover.store.Store;
import java.util.concurrent.CompletableFuture;

/**
 * The bean {@code edgeNamespaces}: lets a deleted copy of a Namespace go that an unavailable metrics API holds up. Any
 * other API that is unavailable on the edge may hold someone's objects, and is waited for.
 */
public record EdgeNamespaces(Store store, Links links) {
    public boolean isStuck(CopyKey namespace) {
        return store.copies()
                .get(namespace)
                .map(Copy::seen)
                .filter(seen -> seen.shape().isDeleting()
                        && NamespaceFinalizer.waitsForDiscovery(
                                seen.condition().status().tree()))
                .isPresent();
    }

    /** Removes the finalizer of an empty Namespace, unless its edge is held. The result says whether it was removed. */
    public CompletableFuture<Boolean> finishDeletion(CopyKey namespace) {
        String edge = namespace.edge();
        boolean mayWrite = store.edges().get(edge).isOpen()
                && store.freeze(edge).isEmpty()
                && store.hub().edge(edge).filter(Edge::isSuspended).isEmpty();
        return links.find(edge)
                .filter(link -> mayWrite)
                .map(link -> new NamespaceFinalizer(
                                link.server(), catalog -> CompletableFuture.completedFuture(catalog.failedGroups()))
                        .finish(namespace.object().name()))
                .orElseGet(() -> CompletableFuture.completedFuture(false));
    }
}
