package dev.drover.kube.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.RequestFailedException;
import dev.drover.kube.http.ApiReader;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the kinds and versions that an API server serves, with two requests to aggregated discovery. */
public final class DiscoveryClient {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final String LIST = "APIGroupDiscoveryList";
    private static final String ACCEPT = Stream.of("v2", "v2beta1")
            .map(version -> "application/json;g=apidiscovery.k8s.io;v=" + version + ";as=" + LIST + ",")
            .collect(Collectors.joining("", "", "application/json"));

    /** The servers of these groups compute their responses and store nothing, so their outage hides no object. */
    private static final Set<String> METRICS_GROUPS =
            Set.of("metrics.k8s.io", "custom.metrics.k8s.io", "external.metrics.k8s.io");

    private DiscoveryClient() {}

    public static CompletableFuture<ApiDiscovery> of(ApiReader server) {
        return groups(server, "/api").thenCombine(groups(server, "/apis"), (core, named) -> read(List.of(core, named)));
    }

    /**
     * Discovery for a caller that takes an absent kind to have no objects. A starting server answers requests before it
     * lists its CRDs, and its discovery does not reveal that, so this call fails until /readyz succeeds.
     */
    public static CompletableFuture<ApiDiscovery> ofReadyServer(ApiReader server) {
        return server.get("/readyz", TIMEOUT).thenCompose(response -> {
            if (response.code() == 500) {
                throw new DroverException("the API server is not ready; its /readyz says why");
            }
            return response.isOk() ? of(server) : CompletableFuture.failedFuture(new RequestFailedException(response));
        });
    }

    private static CompletableFuture<ObjectNode> groups(ApiReader server, String path) {
        return server.send(ApiRequest.get(path).accepting(ACCEPT).withTimeout(TIMEOUT))
                .thenApply(ApiResponse::orThrow);
    }

    static ApiDiscovery read(List<? extends JsonNode> lists) {
        Map<Kind, ApiResource> resources = new HashMap<>();
        Set<String> failed = new HashSet<>();
        for (JsonNode list : lists) {
            if (!list.path("kind").asText().equals(LIST)) {
                throw new DroverException("the server has no aggregated discovery; it needs Kubernetes 1.27 or later");
            }
            for (JsonNode group : list.path("items")) {
                String name = group.at("/metadata/name").asText();
                for (JsonNode version : group.path("versions")) { // Versions come in order of preference.
                    if (version.path("freshness").asText().equals("Stale") && !METRICS_GROUPS.contains(name)) {
                        failed.add(name);
                    }
                    String versionName = version.path("version").asText();
                    for (JsonNode entry : version.path("resources")) {
                        ApiResource resource = read(name, versionName, entry);
                        if (resource.isStored()) {
                            resources.merge(resource.kind(), resource, DiscoveryClient::withVersion);
                        }
                    }
                }
            }
        }
        return new ApiDiscovery(resources, failed);
    }

    private static ApiResource read(String group, String version, JsonNode entry) {
        return new ApiResource(
                new Kind(group, entry.at("/responseKind/kind").asText()),
                entry.path("resource").asText(),
                Json.strings(entry.path("shortNames")),
                entry.path("scope").asText().equals("Namespaced"),
                List.of(version),
                Set.copyOf(Json.strings(entry.path("verbs"))),
                entry.path("subresources").findValuesAsText("subresource").contains("status"));
    }

    private static ApiResource withVersion(ApiResource preferred, ApiResource other) {
        return new ApiResource(
                preferred.kind(),
                preferred.plural(),
                preferred.shortNames(),
                preferred.isNamespaced(),
                Stream.concat(preferred.versions().stream(), other.versions().stream())
                        .toList(),
                preferred.verbs(),
                preferred.hasStatus());
    }
}
