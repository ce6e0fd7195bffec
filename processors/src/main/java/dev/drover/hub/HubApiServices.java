package dev.drover.hub;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.Kind;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.http.KubeClient;
import dev.drover.report.rules.Conditions;
import dev.drover.state.HubQueries;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/**
 * Tells an APIService that the hub only stores for the edges from an APIService that has broken down. The first is
 * never available, since a hub without nodes runs no server for it, and so it holds no object on the hub.
 */
public final class HubApiServices {
    private static final Kind API_SERVICE = new Kind("apiregistration.k8s.io", "APIService");

    /** The aggregator's reasons for a Service with no controller behind it. An ExternalName gives none of them. */
    private static final Set<String> NEVER_SERVED = Set.of("ServiceNotFound", "ServicePortError", "EndpointsNotFound");

    private HubApiServices() {}

    /** Those of the hub's unavailable API groups that may hold objects. */
    public static CompletableFuture<Set<String>> groupsThatMayHoldObjects(
            KubeClient server, HubQueries hub, ApiDiscovery discovery) {
        Set<String> failed = discovery.failedGroups();
        ApiResource apiServices = discovery.find(API_SERVICE).orElse(null);
        if (failed.isEmpty() || apiServices == null || !hub.syncState(Kind.CRD).isComplete()) {
            return CompletableFuture.completedFuture(failed);
        }
        CompletableFuture<Boolean> isNodeless = server.isEmpty(ApiPaths.collection("v1", "nodes", ""));
        return isNodeless.thenCombine(
                server.list(apiServices, ""),
                (hasNoNodes, listed) -> failed.stream()
                        // An APIService can hide the objects of a CRD in the same group.
                        .filter(group -> !hasNoNodes || hub.crds().hasGroup(group) || !isNeverServed(group, listed))
                        .collect(Collectors.toSet()));
    }

    static boolean isNeverServed(String group, List<? extends JsonNode> apiServices) {
        List<String> reasons = apiServices.stream()
                .filter(apiService -> apiService.at("/spec/group").asText().equals(group))
                .map(apiService -> Conditions.find(apiService.path("status"), "Available"))
                .map(Conditions::reason)
                .toList();
        return !reasons.isEmpty() && NEVER_SERVED.containsAll(reasons);
    }
}
