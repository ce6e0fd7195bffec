package dev.drover.edge;

import static dev.drover.kube.api.NamespaceFinalizer.waitsForDiscovery;

import dev.drover.core.CopyKey;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.kube.api.NamespaceFinalizer;
import dev.drover.kube.http.KubeClient;
import dev.drover.state.CopyQueries;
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
        ObservedCopy copy = copies.observed(namespace).orElse(null);
        return copy != null
                && copy.spec().isDeleting()
                && waitsForDiscovery(copy.statusDigest().status().tree());
    }

    /** Removes the finalizer of an empty Namespace, unless writes to the edge are held. Says whether it did. */
    public CompletableFuture<Boolean> finishDeletion(CopyKey namespace) {
        String edge = namespace.edge();
        boolean mayWrite = edgeStates.get(edge).isOpen()
                && writeFreeze.reason(edge).isEmpty()
                && hub.edge(edge).filter(EdgeClusterSpec::isSuspended).isEmpty();
        EdgeReconciler reconciler = reconcilers.find(edge).orElse(null);
        if (reconciler == null || !mayWrite) {
            return CompletableFuture.completedFuture(false);
        }
        KubeClient server = reconciler.connection().server();
        return new NamespaceFinalizer(server, discovery -> CompletableFuture.completedFuture(discovery.failedGroups()))
                .finish(namespace.object().name());
    }
}
