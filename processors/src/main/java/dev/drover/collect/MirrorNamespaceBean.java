package dev.drover.collect;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.camel.contract.Headers;
import dev.drover.collect.rules.MirrorKey;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.DroverException;
import dev.drover.core.HubObject;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.delivery.rules.CascadeCheck;
import dev.drover.hub.HubApiServices;
import dev.drover.hub.StatusWriter;
import dev.drover.kube.api.DiscoveryClient;
import dev.drover.kube.http.KubeClient;
import dev.drover.spi.HubWrite;
import dev.drover.state.HubQueries;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.camel.Header;

/**
 * The Camel bean {@code mirrorNamespaces}: deletes the Namespace that Drover made for an edge's mirrors, once no rule
 * concerns the edge and the Namespace holds nothing but what Kubernetes puts into every namespace.
 */
public record MirrorNamespaceBean(CollectionIndex index, KubeClient server) {
    /** While an edge has an {@link EdgeCollection} this is false, and the end of that asks again. */
    public boolean isObsolete(@Header(Headers.EDGE) String edge) {
        return obsoleteNamespace(edge).isPresent();
    }

    private Optional<HubObject> obsoleteNamespace(String edge) {
        CollectContext context = index.context();
        return context.hub()
                .get(MirrorKey.namespaceOf(edge))
                .filter(namespace -> context.format().owns(namespace) && !namespace.isDeleting())
                .filter(namespace -> !context.isObserving() && index.find(edge).isEmpty());
    }

    /** Whether the hub's cache shows nothing that keeps the Namespace. That costs no request. */
    public boolean seemsEmpty(@Header(Headers.EDGE) String edge) {
        HubQueries hub = index.context().hub();
        ObjectKey namespace = MirrorKey.namespaceOf(edge);
        return index.context().isHubListed()
                && index.context().demandOf(edge).isEmpty()
                && hub.keysIn(namespace.name()).stream()
                        .flatMap(key -> hub.get(key).stream())
                        .noneMatch(object -> keeps(namespace, object.content().tree(), hub.servedKinds()));
    }

    private boolean keeps(ObjectKey namespace, JsonNode object, ApiDiscovery discovery) {
        return CascadeCheck.classify(
                        namespace, object, discovery, index.context().hub().id())
                .isPresent();
    }

    /** Lists every kind in the Namespace, since the cache lacks some. Fails unless each list is complete. */
    public CompletableFuture<Boolean> confirmEmpty(@Header(Headers.EDGE) String edge) {
        return DiscoveryClient.ofReadyServer(server)
                .thenCompose(discovery -> HubApiServices.groupsThatMayHoldObjects(
                                server, index.context().hub(), discovery)
                        .thenCompose(groups -> {
                            if (!groups.isEmpty()) {
                                throw new DroverException("the hub's API groups "
                                        + MessageText.firstFew(new TreeSet<>(groups)) + " are unavailable");
                            }
                            return isEmpty(MirrorKey.namespaceOf(edge), discovery);
                        }));
    }

    private CompletableFuture<Boolean> isEmpty(ObjectKey namespace, ApiDiscovery discovery) {
        AtomicBoolean isEmpty = new AtomicBoolean(true);
        CompletableFuture<Void> listed = CompletableFuture.completedFuture(null);
        for (ApiResource resource : discovery.resources().values()) {
            if (resource.isNamespaced() && resource.isStored() && CascadeCheck.canBlockDeletion(resource.kind())) {
                listed = listed.thenCompose(previous -> server.forEach(
                        resource,
                        namespace.name(),
                        object -> isEmpty.compareAndSet(true, !keeps(namespace, object, discovery))));
            }
        }
        return listed.thenApply(done -> isEmpty.get());
    }

    /** The deletion, unless a rule has come to concern the edge during the lists. */
    public List<HubWrite> deletion(@Header(Headers.EDGE) String edge) {
        return obsoleteNamespace(edge).stream()
                .<HubWrite>map(namespace -> new HubWrite.Delete(namespace, List.of()))
                .toList();
    }

    /** A stale deletion needs no retry, since a watch event follows. */
    public void requireDeleted(StatusWriter.Result result) {
        if (result.outcome() != StatusWriter.Outcome.WRITTEN && result.outcome() != StatusWriter.Outcome.STALE) {
            throw new DroverException("the hub did not delete its Namespace of mirrors: " + result.detail());
        }
    }
}
