package dev.drover.edge;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.Kind;
import dev.drover.core.Ownership;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.http.KubeClient;
import dev.drover.ledger.Ledger;
import dev.drover.placement.rules.BuiltInExclusions;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;

/**
 * Lists the kinds that an edge serves, to find those with copies of this hub's when the edge has no ledger to name
 * them. An instance makes one search, and the client's threads add to its results.
 */
final class CopySearch {
    /** How many kinds are listed at once: few enough not to overload a small edge. */
    private static final int CONCURRENCY = 6;

    private static final int PAGE_SIZE = 100;
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final String DEFINITIONS =
            ApiPaths.collection(Kind.CRD.apiVersion("v1"), "customresourcedefinitions", "");

    /** The HTTP codes for a kind that has gone since discovery. */
    private static final Set<Integer> NOT_SERVED = Set.of(404, 405);

    /** The kinds that have copies, the API groups that failed with their causes, and the kinds Drover may not list. */
    record Result(Map<Kind, Ledger.Entry> kinds, Map<String, String> failedGroups, Set<Kind> forbiddenKinds) {}

    private final KubeClient server;
    private final String hubId;
    private final Map<Kind, Ledger.Entry> found = new ConcurrentHashMap<>();
    private final Map<String, String> failed = new ConcurrentHashMap<>();
    private final Set<Kind> forbidden = ConcurrentHashMap.newKeySet();

    private CopySearch(KubeClient server, String hubId) {
        this.server = server;
        this.hubId = hubId;
    }

    /** Searches the API groups that pass the test. */
    static CompletableFuture<Result> run(
            KubeClient server, String hubId, ApiDiscovery discovery, Predicate<String> groups) {
        CopySearch search = new CopySearch(server, hubId);
        discovery.failedGroups().stream()
                .filter(groups)
                .forEach(group -> search.failed.put(group, "it is unavailable"));
        Queue<ApiResource> resources = new ConcurrentLinkedQueue<>(discovery.resources().values().stream()
                .filter(resource -> resource.isStored() && !BuiltInExclusions.excludes(resource.kind()))
                .filter(resource -> groups.test(resource.kind().group()))
                .toList());
        CompletableFuture<?>[] workers = new CompletableFuture<?>[CONCURRENCY];
        Arrays.setAll(workers, worker -> search.searchRemaining(resources));
        return CompletableFuture.allOf(workers)
                .thenApply(done ->
                        new Result(Map.copyOf(search.found), Map.copyOf(search.failed), Set.copyOf(search.forbidden)));
    }

    private CompletableFuture<Void> searchRemaining(Queue<ApiResource> resources) {
        ApiResource next = resources.poll();
        return next == null
                ? CompletableFuture.completedFuture(null)
                : search(next, "")
                        .exceptionally(failure -> recordFailure(next, failure))
                        .thenCompose(done -> searchRemaining(resources));
    }

    /**
     * A broken conversion webhook or APIService must not stop the edge, so its group is searched later. A group without
     * a domain, such as {@code batch}, has neither, and its failure fails the search.
     */
    @SuppressWarnings("NullAway") // The only value of Void is null.
    private Void recordFailure(ApiResource resource, Throwable failure) {
        String group = resource.kind().group();
        int code = ClientExceptions.code(failure);
        if (code == 403) {
            forbidden.add(resource.kind());
        } else if (!NOT_SERVED.contains(code)) {
            if (!group.contains(".")) {
                throw new CompletionException(ClientExceptions.describe(failure), failure);
            }
            failed.put(group, ClientExceptions.describe(failure));
        }
        return null;
    }

    /** Children of copies can have the hub's label too, so the list goes on, page by page, until it shows a copy. */
    private CompletableFuture<Void> search(ApiResource resource, String continueToken) {
        String version = resource.preferredVersion();
        String path = ApiPaths.collection(resource, version, "") + "?labelSelector="
                + ApiPaths.escape(Ownership.HUB + "=" + hubId) + "&limit=" + PAGE_SIZE + "&continue="
                + ApiPaths.escape(continueToken);
        ApiRequest request = ApiRequest.get(path).forMetadataOfItems().withTimeout(TIMEOUT);
        return server.send(request).thenCompose(response -> {
            ObjectNode list = response.orThrow();
            boolean hasCopy = list.path("items")
                    .valueStream()
                    .map(item -> KubeClient.withTypeMeta(item.require(), resource, version))
                    .anyMatch(item -> Ownership.isOwnedBy(hubId, item));
            String next = list.at("/metadata/continue").asText();
            if (hasCopy) {
                Kind kind = resource.kind();
                return isCustom(resource).thenAccept(isCustom -> found.put(kind, new Ledger.Entry(version, isCustom)));
            }
            return next.isEmpty() ? CompletableFuture.completedFuture(null) : search(resource, next);
        });
    }

    /** Whether a CRD defines the kind. The copies of such a kind are withdrawn once the hub has no such CRD. */
    private CompletableFuture<Boolean> isCustom(ApiResource resource) {
        String path = DEFINITIONS + "/" + ApiPaths.escape(resource.crdKey().name());
        return server.send(ApiRequest.get(path).forMetadata().withTimeout(TIMEOUT))
                .thenApply(read -> read.code() != 403 && read.ifFound().isPresent());
    }
}
