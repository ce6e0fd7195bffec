package dev.drover.edge;

import dev.drover.core.CopyKey;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.kube.api.NamespaceFinalizer;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import dev.drover.state.WriteFreeze;
import java.util.concurrent.CompletableFuture;

/**
 * The bean {@code edgeNamespaces}: finishes the deletion of a copied Namespace that an unavailable metrics API holds
 * up. Any other API that is unavailable on the edge may hold someone's objects, so Drover waits for it.
 */
public record EdgeNamespaceBean(
        HubQueries hub,
        CopyQueries copies,
        EdgeStateQueries edgeStates,
        WriteFreeze writeFreeze,
        EdgeReconcilers reconcilers) {
    public boolean isStuck(CopyKey namespace) {
        return copies.get(namespace)
                .map(CopyState::observed)
                .filter(observed -> observed.spec().isDeleting()
                        && NamespaceFinalizer.waitsForDiscovery(
                                observed.statusDigest().status().tree()))
                .isPresent();
    }

    /** Removes the finalizer of an empty Namespace, unless writes to the edge are held. Says whether it did. */
    public CompletableFuture<Boolean> finishDeletion(CopyKey namespace) {
        String edge = namespace.edge();
        boolean mayWrite = edgeStates.get(edge).isOpen()
                && writeFreeze.reason(edge).isEmpty()
                && hub.edge(edge).filter(EdgeClusterSpec::isSuspended).isEmpty();
        return reconcilers
                .find(edge)
                .filter(reconciler -> mayWrite)
                .map(reconciler -> new NamespaceFinalizer(
                                reconciler.connection().server(),
                                discovery -> CompletableFuture.completedFuture(discovery.failedGroups()))
                        .finish(namespace.object().name()))
                .orElseGet(() -> CompletableFuture.completedFuture(false));
    }
}
