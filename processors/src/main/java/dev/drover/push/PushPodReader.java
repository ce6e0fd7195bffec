package dev.drover.push;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.ApiResource;
import dev.drover.core.CopyKey;
import dev.drover.core.Json;
import dev.drover.core.LabelSelector;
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
import dev.drover.state.EdgeState;
import dev.drover.state.EdgeStateQueries;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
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
        JsonNode selector = workload.at("/spec/selector");
        if (key.kind().name().equals("ReplicationController")) { // Its selector is a plain map of labels.
            selector = Json.object().set("matchLabels", selector);
        }
        String pods = ApiPaths.collection("v1", "pods", key.namespace()) + "?labelSelector="
                + ApiPaths.escape(query(LabelSelector.of(selector))) + "&";
        return get(server, pods + PENDING)
                .thenCombine(
                        get(server, pods + STARTED),
                        (pending, started) -> Stream.of(pending, started)
                                .flatMap(list -> list.path("items").valueStream())
                                .filter(pod -> owns(workload, pod))
                                .toList());
    }

    /** Whether the workload owns the pod. A selector can match another workload's pods too. */
    private static boolean owns(JsonNode workload, JsonNode pod) {
        boolean isDeployment = workload.path("kind").asText().equals("Deployment");
        return pod.at("/metadata/ownerReferences")
                .valueStream()
                .anyMatch(owner -> isDeployment
                        ? isReplicaSetOf(workload.at("/metadata/name").asText(), owner)
                        : owner.path("uid").equals(workload.at("/metadata/uid")));
    }

    /** A ReplicaSet has its Deployment's name and a hash. The longest names are cut short to make room for that. */
    private static boolean isReplicaSetOf(String deployment, JsonNode owner) {
        String name = owner.path("name").asText();
        String stem = name.replaceFirst("-[^-]*$", "");
        return owner.path("kind").asText().equals("ReplicaSet")
                && (name.length() < 253 ? deployment.equals(stem) : deployment.startsWith(stem));
    }

    private static String query(LabelSelector selector) {
        return selector.requirements().stream()
                .map(each -> switch (each.operator()) {
                    case "Exists" -> each.key();
                    case "DoesNotExist" -> "!" + each.key();
                    case "NotIn" -> each.key() + " notin (" + String.join(",", each.values()) + ")";
                    default -> each.key() + " in (" + String.join(",", each.values()) + ")";
                })
                .collect(Collectors.joining(","));
    }

    private static CompletableFuture<JsonNode> get(KubeClient server, String path) {
        return server.get(path, TIMEOUT).thenApply(ApiResponse::orThrow);
    }
}
