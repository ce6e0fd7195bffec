package dev.drover.status;

import static dev.drover.status.Generations.OBSERVED;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Document;
import dev.drover.model.Hooks;
import dev.drover.model.HubObject;
import dev.drover.model.Json;
import dev.drover.model.Kind;
import dev.drover.model.Report;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Computes a hub object's status from the reports of its current targets, and from nothing older. */
public final class StatusFold {
    private static final Set<String> REPLICATED =
            Set.of("Deployment.apps", "StatefulSet.apps", "ReplicaSet.apps", "ReplicationController");

    private StatusFold() {}

    /**
     * The status to write; then what to write instead if the hub refuses it, as a rule in a schema may.
     *
     * @param isVerbatim whether a workload's one edge is shown as it is, and not by its share of the hub's replicas
     * @param hasSubresource if not, each write raises the generation, so no observedGeneration could be true
     */
    public static List<Document> candidates(
            HubObject object,
            List<Report> reports,
            boolean isVerbatim,
            boolean hasSubresource,
            StatusSchema schema,
            Instant now) {
        List<Target> targets =
                reports.stream().map(Target::of).sorted(Target.STRENGTH).toList();
        ObjectNode previous = object.status().tree();
        String kind = object.key().kind().toString();
        if (kind.equals("Job.batch")) {
            return JobFold.candidates(previous, targets, now);
        }
        if (Hooks.isExpired(object)) { // A Pod that seemed to be pending again would be sent to further edges.
            return List.of(object.status());
        }
        if (kind.equals("ResourceQuota")) {
            // The hub would enforce a quota that has a status, with no controller to keep its counts true.
            return List.of(Document.EMPTY);
        }
        List<ObjectNode> statuses = fold(object, targets, isVerbatim, ConditionFold.fold(targets, previous, now));
        for (ObjectNode status : statuses) {
            BuiltInFold.complete(kind, status, previous, targets);
            targets.stream()
                    .map(Target::lastStatus)
                    .filter(Generations::isReportedBy)
                    .findFirst()
                    .ifPresent(reported -> status.set(OBSERVED, reported.path(OBSERVED)));
            schema.complete(status, isWhole(targets) ? targets.get(0).status() : Json.object());
            translateGenerations(status, object, targets);
            if (!hasSubresource) {
                Generations.remove(status);
            }
            if (status.path(OBSERVED).asLong() == 0 && passesWithoutGeneration(object)) {
                ConditionFold.reconciling(targets, previous, now)
                        .ifPresent(condition ->
                                status.withArrayProperty("conditions").add(condition));
            }
        }
        return Stream.concat(statuses.stream().map(Document::of), Stream.of(Document.EMPTY))
                .distinct()
                .toList();
    }

    /** As near to no status as the hub permits, given the candidates for an object that has no target. */
    public static List<Document> emptied(Kind kind, boolean isCustom, List<Document> candidates) {
        if (isCustom) {
            return List.of(Document.EMPTY);
        }
        return kind.equals(Kind.JOB) // Its end cannot be taken back.
                ? candidates
                : candidates.stream()
                        .map(status -> Document.of(status.tree().without("conditions")))
                        .distinct()
                        .toList();
    }

    private static List<ObjectNode> fold(
            HubObject object, List<Target> targets, boolean isVerbatim, ArrayNode conditions) {
        String kind = object.key().kind().toString();
        boolean isWhole = isWhole(targets);
        boolean isCounted = !(isVerbatim && isWhole);
        if (isCounted && REPLICATED.contains(kind)) {
            long replicas = object.content().tree().at("/spec/replicas").asLong();
            return List.of(with(conditions, WorkloadFold.replicated(kind, replicas, targets)));
        }
        if (isCounted && kind.equals("DaemonSet.apps")) {
            return List.of(with(conditions, WorkloadFold.daemonSet(targets)));
        }
        List<ObjectNode> statuses = new ArrayList<>();
        statuses.add(
                isWhole && targets.size() == 1
                        ? targets.get(0).status().deepCopy()
                        : with(conditions, WorkloadFold.summed(CommonFold.fold(targets), targets)));
        if (isWhole) {
            statuses.add(with(conditions, targets.get(0).status().deepCopy()));
        }
        return statuses;
    }

    static boolean isWhole(List<Target> targets) {
        return !targets.isEmpty()
                && targets.stream().allMatch(target -> target.report().isCurrent());
    }

    private static ObjectNode with(ArrayNode conditions, ObjectNode status) {
        if (status.path("conditions").isArray()) {
            status.remove("conditions");
        }
        return conditions.isEmpty() ? status : status.set("conditions", conditions.deepCopy());
    }

    /** The hub's generation is observed once every edge's is. */
    private static void translateGenerations(ObjectNode status, HubObject object, List<Target> targets) {
        Generations.set(status, object.generation());
        if (targets.isEmpty()) {
            Generations.set(status, 0);
        } else if (!targets.stream().allMatch(target -> target.report().isObserved())
                || flatters(status, object, targets)) {
            Generations.set(status, Math.max(0, object.generation() - 1));
        }
    }

    /** Whether a workload would pass for rolled out too early, as when only an override gives it replicas. */
    private static boolean flatters(ObjectNode status, HubObject object, List<Target> targets) {
        return WorkloadReadiness.covers(object.key().kind())
                && !targets.stream().allMatch(target -> target.report().isReady())
                && Readiness.of(object.content().tree().set("status", status)).waitsFor() == null;
    }

    /** A built-in kind stores no generation 0, and kstatus finds these current when it sees no generation. */
    static boolean passesWithoutGeneration(HubObject object) {
        return switch (object.key().kind().toString()) {
            case "PodDisruptionBudget.policy", "HorizontalPodAutoscaler.autoscaling", "ReplicationController" -> true;
            case "StatefulSet.apps", "ReplicaSet.apps" -> {
                JsonNode spec = object.content().tree().path("spec");
                yield spec.path("replicas").asLong() == 0 || WorkloadReadiness.isOnDelete(spec.path("updateStrategy"));
            }
            default -> false;
        };
    }

    /** Whether writing a status would change nothing. A built-in kind stores a zero and an absent field alike. */
    public static boolean isStored(Document status, HubObject object, boolean isCustom) {
        return status.equals(object.status())
                || (!isCustom
                        && withoutZeros(status.tree())
                                .equals(withoutZeros(object.status().tree())));
    }

    private static JsonNode withoutZeros(JsonNode value) {
        value.forEach(StatusFold::withoutZeros);
        if (value instanceof ObjectNode object) {
            object.removeIf(field -> Json.isHollow(field) || (field.isNumber() && field.asDouble() == 0));
        }
        return value;
    }
}
