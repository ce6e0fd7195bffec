package dev.drover.kube.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.http.KubeClient;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Removes the finalizer of an empty, terminating Namespace. Kubernetes' namespace controller does not do so while any
 * APIService is unavailable, even an APIService that can hold no object.
 *
 * @param unreadableGroups picks, from the API groups whose discovery failed, those that may hold objects
 */
public record NamespaceFinalizer(
        KubeClient server, Function<ApiDiscovery, CompletableFuture<Set<String>>> unreadableGroups) {
    private static final String FINALIZER = "kubernetes";
    private static final String JSON = "application/json";
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final CompletableFuture<Boolean> NO = CompletableFuture.completedFuture(false);

    /** Whether a Namespace's status says that only failed discovery blocks its deletion. */
    public static boolean waitsForDiscovery(JsonNode status) {
        return status.path("conditions")
                .valueStream()
                .filter(condition -> condition.path("status").asText().equals("True"))
                .map(condition -> condition.path("type").asText())
                .collect(Collectors.toSet())
                .equals(Set.of("NamespaceDeletionDiscoveryFailure"));
    }

    /** Removes Kubernetes' finalizer if the Namespace is terminating and empty, and returns whether it did. */
    public CompletableFuture<Boolean> finish(String name) {
        return DiscoveryClient.ofReadyServer(server)
                .thenCompose(discovery -> unreadableGroups
                        .apply(discovery)
                        .thenCompose(groups -> groups.isEmpty() ? finish(name, discovery) : NO));
    }

    /** Reads the Namespace before its contents, since only a terminating Namespace accepts no new objects. */
    private CompletableFuture<Boolean> finish(String name, ApiDiscovery discovery) {
        return server.find(discovery.find(Kind.NAMESPACE).orElseThrow(), "v1", ObjectKey.ofNamespace(name))
                .thenCompose(found -> found.filter(NamespaceFinalizer::isTerminating)
                        .map(namespace -> isEmpty(name, discovery)
                                .thenCompose(isEmpty -> isEmpty ? removeFinalizer(name, namespace) : NO))
                        .orElse(NO));
    }

    private static boolean isTerminating(JsonNode namespace) {
        return namespace.path("metadata").has("deletionTimestamp")
                && Json.strings(namespace.at("/spec/finalizers")).contains(FINALIZER);
    }

    /** Lists every kind, since the conditions say that no content remains even while pods are still terminating. */
    private CompletableFuture<Boolean> isEmpty(String name, ApiDiscovery discovery) {
        CompletableFuture<Boolean> isEmpty = CompletableFuture.completedFuture(true);
        for (ApiResource resource : discovery.resources().values()) {
            if (resource.isNamespaced()) {
                String collection = ApiPaths.collection(resource, resource.preferredVersion(), name);
                isEmpty = isEmpty.thenCompose(soFar -> soFar ? server.isEmpty(collection) : NO);
            }
        }
        return isEmpty;
    }

    /** The body carries the UID and resourceVersion that were read, so the write fails if the Namespace changed. */
    private CompletableFuture<Boolean> removeFinalizer(String name, ObjectNode namespace) {
        ArrayNode finalizers = namespace.withArray("/spec/finalizers");
        finalizers.removeIf(finalizer -> finalizer.asText().equals(FINALIZER));
        String path = ApiPaths.namespace(name) + "/finalize";
        return server.send(new ApiRequest("PUT", path, JSON, JSON, Json.write(namespace), TIMEOUT))
                .thenApply(put -> !put.isConflict() && put.ifFound().isPresent());
    }
}
