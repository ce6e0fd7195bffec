package dev.drover.report.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Kind;
import java.util.Optional;
import java.util.Set;

/**
 * Tells whether a Deployment, or another built-in kind that counts replicas, is ready. The kinds that {@code kubectl
 * rollout status} knows are ready when that command would succeed. The others follow kstatus's rule for ReplicaSets.
 */
public final class WorkloadReadinessRules {
    private static final Set<String> ROLLING = Set.of("Deployment.apps", "StatefulSet.apps", "DaemonSet.apps");
    private static final Set<String> REPLICA_SETS = Set.of("ReplicaSet.apps", "ReplicationController");

    private WorkloadReadinessRules() {}

    public static boolean covers(Kind kind) {
        return rollsOut(kind) || REPLICA_SETS.contains(kind.toString());
    }

    /** Whether {@code kubectl rollout status} knows a kind. */
    static boolean rollsOut(Kind kind) {
        return ROLLING.contains(kind.toString());
    }

    /** Why a workload is not ready, given that its controller has seen its present generation. */
    static Optional<String> whyNotReady(Kind kind, JsonNode workload) {
        JsonNode status = workload.path("status");
        long replicas = workload.at("/spec/replicas").asLong();
        return switch (kind.name()) {
            case "Deployment" -> deployment(status, replicas);
            case "StatefulSet" -> statefulSet(status, replicas, workload.at("/spec/updateStrategy"));
            case "DaemonSet" -> daemonSet(status, workload.at("/spec/updateStrategy"));
            default -> replicaSet(status, replicas);
        };
    }

    private static Optional<String> deployment(JsonNode status, long replicas) {
        JsonNode progress = Conditions.find(status, "Progressing");
        if (progress.path("reason").asText().equals("ProgressDeadlineExceeded")) {
            return Optional.of(Conditions.describe(progress));
        }
        long updated = status.path("updatedReplicas").asLong();
        long old = status.path("replicas").asLong() - updated;
        Optional<String> failure = Optional.of(Conditions.find(status, "ReplicaFailure"))
                .filter(Conditions::isTrue)
                .map(Conditions::describe);
        return lacks(status, "updatedReplicas", replicas, "updated")
                .or(() -> old > 0 ? Optional.of(old + " old replicas are still running") : Optional.empty())
                .or(() -> lacks(status, "availableReplicas", updated, "available"))
                .map(why -> why + failure.map(cause -> "; " + cause).orElse(""));
    }

    private static Optional<String> statefulSet(JsonNode status, long replicas, JsonNode strategy) {
        return lacks(status, "readyReplicas", replicas, "ready").or(() -> {
            if (strategy.has("rollingUpdate")) {
                long partition = strategy.at("/rollingUpdate/partition").asLong();
                return lacks(status, "updatedReplicas", replicas - partition, "updated");
            }
            boolean isDone =
                    isOnDelete(strategy) || status.path("updateRevision").equals(status.path("currentRevision"));
            return isDone ? Optional.empty() : Optional.of("its rolling update has not finished");
        });
    }

    private static Optional<String> daemonSet(JsonNode status, JsonNode strategy) {
        long desired = status.path("desiredNumberScheduled").asLong();
        return lacks(status, "updatedNumberScheduled", isOnDelete(strategy) ? 0 : desired, "updated")
                .or(() -> lacks(status, "numberAvailable", desired, "available"));
    }

    private static Optional<String> replicaSet(JsonNode status, long replicas) {
        long surplus = status.path("replicas").asLong() - replicas;
        return Optional.of(Conditions.find(status, "ReplicaFailure"))
                .filter(Conditions::isTrue)
                .map(Conditions::describe)
                .or(() -> lacks(status, "availableReplicas", replicas, "available"))
                .or(() -> lacks(status, "readyReplicas", replicas, "ready"))
                .or(() -> lacks(status, "fullyLabeledReplicas", replicas, "labelled as in its template"))
                .or(() ->
                        surplus > 0 ? Optional.of(surplus + " surplus replicas are still running") : Optional.empty());
    }

    public static boolean isOnDelete(JsonNode strategy) {
        return strategy.path("type").asText().equals("OnDelete");
    }

    private static Optional<String> lacks(JsonNode status, String counter, long needed, String state) {
        long count = status.path(counter).asLong();
        return count >= needed ? Optional.empty() : Optional.of(count + " of " + needed + " replicas are " + state);
    }
}
