package dev.drover.push;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.DroverException;
import dev.drover.core.Kind;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.core.ProblemReason;
import dev.drover.delivery.rules.CascadeCheck;
import dev.drover.delivery.rules.RequestOutcome;
import dev.drover.edge.ResponseClassifier;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.api.DiscoveryClient;
import dev.drover.kube.http.ApiReader;
import java.util.Collection;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Lists the objects that a Namespace or a CRD holds on an edge, before Drover deletes it. Unless the list is complete,
 * the deletion is refused.
 */
public final class ContentsLister {
    /** Few enough lists not to overload a small edge; enough to end on a slow link before the confirmation expires. */
    private static final int CONCURRENCY = 6;

    private ContentsLister() {}

    public static CompletableFuture<RequestOutcome> listContents(ApiReader server, ObjectKey container, String hubId) {
        return DiscoveryClient.ofReadyServer(server)
                .thenCompose(discovery -> list(server, discovery, container, hubId))
                .exceptionally(failure -> ResponseClassifier.refused(
                        ClientExceptions.isForbidden(failure) ? ProblemReason.FORBIDDEN : ProblemReason.HELD,
                        "it stays, because what it holds cannot be listed: " + ClientExceptions.describe(failure)));
    }

    private static CompletableFuture<RequestOutcome> list(
            ApiReader server, ApiDiscovery discovery, ObjectKey container, String hubId) {
        boolean isNamespace = container.is(Kind.NAMESPACE);
        List<ApiResource> resources = discovery.resources().values().stream()
                .filter(resource -> isNamespace
                        ? resource.isNamespaced() && CascadeCheck.canBlockDeletion(resource.kind())
                        : resource.crdKey().equals(container))
                .toList();
        if (resources.isEmpty()) {
            throw new DroverException("the edge does not serve its kind");
        }
        Collection<CascadeCheck.Item> items = new ConcurrentLinkedQueue<>();
        String namespace = isNamespace ? container.name() : "";
        Consumer<ObjectNode> classify = object ->
                CascadeCheck.classify(container, object, discovery, hubId).ifPresent(items::add);
        Function<ApiResource, CompletableFuture<Void>> listKind =
                resource -> server.list(resource, namespace).thenAccept(objects -> objects.forEach(classify));
        CompletableFuture<Void> listed = CompletableFuture.completedFuture(null);
        for (int from = 0; from < resources.size(); from += CONCURRENCY) {
            List<ApiResource> batch = resources.subList(from, Math.min(from + CONCURRENCY, resources.size()));
            listed = listed.thenCompose(previous -> isDecided(items)
                    ? CompletableFuture.completedFuture(null)
                    : CompletableFuture.allOf(batch.stream().map(listKind).toArray(CompletableFuture<?>[]::new)));
        }
        return listed.thenApply(done -> {
            if (isNamespace && !discovery.failedGroups().isEmpty() && !isDecided(items)) {
                throw new DroverException("the API groups "
                        + MessageText.firstFew(new TreeSet<>(discovery.failedGroups())) + " are unavailable");
            }
            return new RequestOutcome.ContentsListed(List.copyOf(items));
        });
    }

    /** One object that must stay keeps the Namespace or CRD, so the other kinds need not be listed. */
    private static boolean isDecided(Collection<CascadeCheck.Item> items) {
        return items.stream().anyMatch(item -> item.fate() == CascadeCheck.Fate.MUST_STAY);
    }
}
