package dev.drover.status;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.model.Document;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Seen;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells how one copy is doing. A workload is ready when {@code kubectl rollout status} would succeed. */
public final class Readiness {
    private static final Set<String> ROLLING = Set.of("Deployment.apps", "StatefulSet.apps", "DaemonSet.apps");

    private Readiness() {}

    /** Whether {@code kubectl rollout status} knows a kind. */
    static boolean rollsOut(Kind kind) {
        return ROLLING.contains(kind.toString());
    }

    /** For a custom kind whose schema declares conditions: its objects are not ready before they have some. */
    public static Seen.Condition expectingConditions(Seen.Condition condition) {
        return condition.waitsFor() == null
                        && condition.status().tree().path("conditions").isEmpty()
                ? new Seen.Condition(
                        condition.status(),
                        condition.replicas(),
                        condition.isObserved(),
                        "it reports no conditions yet")
                : condition;
    }

    public static Seen.Condition of(JsonNode object) {
        JsonNode status = object.path("status");
        long generation = object.path("metadata").path("generation").asLong();
        long replicas = object.path("spec").path("replicas").asLong();
        Kind kind = ObjectKey.of(object).kind();
        boolean isObserved =
                Generations.areAtLeast(status, generation) && (!rollsOut(kind) || Generations.isReportedBy(status));
        Optional<String> waitsFor = !isObserved
                ? Optional.of("its controller has not yet seen this version")
                : switch (kind.toString()) {
                    case "Deployment.apps" -> deployment(status, replicas);
                    case "StatefulSet.apps" -> statefulSet(status, replicas, object.at("/spec/updateStrategy"));
                    case "DaemonSet.apps" -> daemonSet(status, object.at("/spec/updateStrategy"));
                    case "Job.batch" -> job(status);
                    default -> other(status);
                };
        return new Seen.Condition(Document.of(status), replicas, isObserved, waitsFor.orElse(null));
    }

    private static Optional<String> deployment(JsonNode status, long replicas) {
        JsonNode progress = Conditions.find(status, "Progressing");
        if (progress.path("reason").asText().equals("ProgressDeadlineExceeded")) {
            return Optional.of(words(progress));
        }
        long updated = status.path("updatedReplicas").asLong();
        long old = status.path("replicas").asLong() - updated;
        Optional<String> failure = Optional.of(Conditions.find(status, "ReplicaFailure"))
                .filter(Conditions::isTrue)
                .map(Readiness::words);
        return lacks(status, "updatedReplicas", replicas, "updated")
                .or(() -> old > 0 ? Optional.of(old + " old replicas are still running") : Optional.empty())
                .or(() -> lacks(status, "availableReplicas", updated, "available"))
                .map(why -> why + failure.map(cause -> "; " + cause).orElse(""));
    }

    private static Optional<String> statefulSet(JsonNode status, long replicas, JsonNode strategy) {
        return lacks(status, "readyReplicas", replicas, "ready").or(() -> {
            if (strategy.has("rollingUpdate")) {
                return lacks(
                        status,
                        "updatedReplicas",
                        replicas - strategy.at("/rollingUpdate/partition").asLong(),
                        "updated");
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

    private static Optional<String> job(JsonNode status) {
        if (Conditions.isTrue(Conditions.find(status, "Complete"))) {
            return Optional.empty();
        }
        JsonNode failed = Conditions.find(status, "Failed");
        return Optional.of(Conditions.isTrue(failed) ? words(failed) : "it has not completed");
    }

    private static Optional<String> other(JsonNode status) {
        return Stream.of("Ready", "Available")
                .map(type -> Conditions.find(status, type))
                .filter(condition -> !condition.isMissingNode() && !Conditions.isTrue(condition))
                .findFirst()
                .map(Readiness::words);
    }

    static boolean isOnDelete(JsonNode strategy) {
        return strategy.path("type").asText().equals("OnDelete");
    }

    private static Optional<String> lacks(JsonNode status, String counter, long needed, String state) {
        long count = status.path(counter).asLong();
        return count >= needed ? Optional.empty() : Optional.of(count + " of " + needed + " replicas are " + state);
    }

    private static String words(JsonNode condition) {
        String state = condition.path("type").asText() + " is "
                + condition.path("status").asText();
        return Stream.of(
                        state,
                        condition.path("reason").asText(),
                        condition.path("message").asText())
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(": "));
    }
}
