package dev.drover.push;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.ApiResource;
import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import dev.drover.delivery.PodReader;
import dev.drover.edge.EdgeConnection;
import dev.drover.edge.EdgeReconciler;
import dev.drover.edge.EdgeReconcilers;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.http.KubeClient;
import dev.drover.report.rules.PodDiagnosis;
import dev.drover.report.rules.WorkloadPods;
import dev.drover.state.EdgeState;
import dev.drover.state.EdgeStateQueries;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Diagnoses a workload that is not ready, by reading it and a bounded number of its pods from the edge. */
public record PushPodReader(EdgeStateQueries edgeStates, EdgeReconcilers reconcilers) implements PodReader {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    /** Pending pods are listed separately, so that many healthy pods cannot crowd them out. */
    private static final String PENDING = "limit=25&fieldSelector=" + ApiPaths.escape("status.phase=Pending");

    private static final String STARTED =
            "limit=100&fieldSelector=" + ApiPaths.escape("status.phase!=Pending,status.phase!=Succeeded");

    @Override
    public CompletableFuture<Optional<String>> diagnose(CopyKey copy) {
        EdgeState state = edgeStates.get(copy.edge());
        EdgeConnection connection =
                reconcilers.find(copy.edge()).map(EdgeReconciler::connection).orElse(null);
        ApiResource resource = state.discovery().find(copy.object().kind()).orElse(null);
        if (connection == null || resource == null || !state.isConnected()) {
            return CompletableFuture.completedFuture(Optional.empty());
        }
        // Inside the future, since a connection that has just closed has no client.
        return CompletableFuture.completedFuture(connection)
                .thenApply(EdgeConnection::server)
                .thenCompose(
                        server -> get(server, ApiPaths.object(resource, resource.preferredVersion(), copy.object()))
                                .thenCompose(object -> podsOf(server, object)))
                .thenApply(pods -> Optional.of(PodDiagnosis.of(pods)))
                .exceptionally(failure -> ClientExceptions.isForbidden(failure)
                        ? Optional.of("the edge forbids Drover to list pods")
                        : Optional.empty());
    }

    private static CompletableFuture<List<JsonNode>> podsOf(KubeClient server, JsonNode workload) {
        ObjectKey key = ObjectKey.of(workload);
        if (key.kind().name().equals("Pod")) {
            return CompletableFuture.completedFuture(List.of(workload));
        }
        String pods = ApiPaths.collection("v1", "pods", key.namespace()) + "?labelSelector="
                + ApiPaths.escape(WorkloadPods.selector(workload)) + "&";
        return get(server, pods + PENDING)
                .thenCombine(
                        get(server, pods + STARTED),
                        (pending, started) -> Stream.of(pending, started)
                                .flatMap(list -> list.path("items").valueStream())
                                .filter(pod -> WorkloadPods.owns(workload, pod))
                                .toList());
    }

    private static CompletableFuture<JsonNode> get(KubeClient server, String path) {
        return server.get(path, TIMEOUT).thenApply(ApiResponse::orThrow);
    }
}
