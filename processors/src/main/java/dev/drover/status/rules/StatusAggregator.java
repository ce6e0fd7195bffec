package dev.drover.status.rules;

import static dev.drover.report.rules.ObservedGenerations.OBSERVED;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.copy.CopyReport;
import dev.drover.core.copy.HookAnnotations;
import dev.drover.report.rules.ObservedGenerations;
import dev.drover.report.rules.ReadinessRules;
import dev.drover.report.rules.WorkloadReadinessRules;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Computes a hub object's status from the reports of its current targets, and from nothing older. */
public final class StatusAggregator {
    private static final Set<String> REPLICATED =
            Set.of("Deployment.apps", "StatefulSet.apps", "ReplicaSet.apps", "ReplicationController");

    private StatusAggregator() {}

    /**
     * The status to write; then what to write instead if the hub refuses it, as a rule in a schema may.
     *
     * @param isVerbatim whether a workload's one edge is shown as it is, and not by its share of the hub's replicas
     * @param hasSubresource if not, each write raises the generation, so no observedGeneration could be true
     */
    public static List<CanonicalJson> candidates(
            HubObject object,
            List<CopyReport> reports,
            boolean isVerbatim,
            boolean hasSubresource,
            StatusSchema schema,
            Instant now) {
        List<ParsedReport> targets = reports.stream()
                .map(ParsedReport::of)
                .sorted(ParsedReport.STRENGTH)
                .toList();
        ObjectNode previous = object.status().tree();
        String kind = object.key().kind().toString();
        if (kind.equals("Job.batch")) {
            return JobStatusAggregator.candidates(previous, targets, now);
        }
        if (HookAnnotations.isExpired(
                object)) { // A Pod that seemed to be pending again would be sent to further edges.
            return List.of(object.status());
        }
        if (kind.equals("ResourceQuota")) {
            // The hub would enforce a quota that has a status, with no controller to keep its counts true.
            return List.of(CanonicalJson.EMPTY);
        }
        List<ObjectNode> statuses = fold(object, targets, isVerbatim, ConditionAggregator.fold(targets, previous, now));
        for (ObjectNode status : statuses) {
            BuiltInStatusAggregator.complete(kind, status, previous, targets);
            targets.stream()
                    .map(ParsedReport::lastStatus)
                    .filter(ObservedGenerations::isReportedBy)
                    .findFirst()
                    .ifPresent(reported -> status.set(OBSERVED, reported.path(OBSERVED)));
            schema.complete(status, isWhole(targets) ? targets.get(0).status() : Json.object());
            translateGenerations(status, object, targets);
            if (!hasSubresource) {
                ObservedGenerations.remove(status);
            }
            if (status.path(OBSERVED).asLong() == 0 && passesWithoutGeneration(object)) {
                ConditionAggregator.reconciling(targets, previous, now)
                        .ifPresent(condition ->
                                status.withArrayProperty("conditions").add(condition));
            }
        }
        return Stream.concat(statuses.stream().map(CanonicalJson::of), Stream.of(CanonicalJson.EMPTY))
                .distinct()
                .toList();
    }

    /** As near to no status as the hub permits, given the candidates for an object that has no target. */
    public static List<CanonicalJson> emptied(Kind kind, boolean isCustom, List<CanonicalJson> candidates) {
        if (isCustom) {
            return List.of(CanonicalJson.EMPTY);
        }
        return kind.equals(Kind.JOB) // Its end cannot be taken back.
                ? candidates
                : candidates.stream()
                        .map(status -> CanonicalJson.of(status.tree().without("conditions")))
                        .distinct()
                        .toList();
    }

    private static List<ObjectNode> fold(
            HubObject object, List<ParsedReport> targets, boolean isVerbatim, ArrayNode conditions) {
        String kind = object.key().kind().toString();
        boolean isWhole = isWhole(targets);
        boolean isCounted = !(isVerbatim && isWhole);
        if (isCounted && REPLICATED.contains(kind)) {
            long replicas = object.content().tree().at("/spec/replicas").asLong();
            return List.of(with(conditions, WorkloadStatusAggregator.replicated(kind, replicas, targets)));
        }
        if (isCounted && kind.equals("DaemonSet.apps")) {
            return List.of(with(conditions, WorkloadStatusAggregator.daemonSet(targets)));
        }
        List<ObjectNode> statuses = new ArrayList<>();
        statuses.add(
                isWhole && targets.size() == 1
                        ? targets.get(0).status().deepCopy()
                        : with(
                                conditions,
                                WorkloadStatusAggregator.summed(GenericStatusAggregator.fold(targets), targets)));
        if (isWhole) {
            statuses.add(with(conditions, targets.get(0).status().deepCopy()));
        }
        return statuses;
    }

    static boolean isWhole(List<ParsedReport> targets) {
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
    private static void translateGenerations(ObjectNode status, HubObject object, List<ParsedReport> targets) {
        ObservedGenerations.set(status, object.generation());
        if (targets.isEmpty()) {
            ObservedGenerations.set(status, 0);
        } else if (!targets.stream().allMatch(target -> target.report().isObserved())
                || flatters(status, object, targets)) {
            ObservedGenerations.set(status, Math.max(0, object.generation() - 1));
        }
    }

    /** Whether a workload would pass for rolled out too early, as when only an override gives it replicas. */
    private static boolean flatters(ObjectNode status, HubObject object, List<ParsedReport> targets) {
        return WorkloadReadinessRules.covers(object.key().kind())
                && !targets.stream().allMatch(target -> target.report().isReady())
                && ReadinessRules.of(object.content().tree().set("status", status))
                                .waitsFor()
                        == null;
    }

    /** A built-in kind stores no generation 0, and kstatus finds these current when it sees no generation. */
    static boolean passesWithoutGeneration(HubObject object) {
        return switch (object.key().kind().toString()) {
            case "PodDisruptionBudget.policy", "HorizontalPodAutoscaler.autoscaling", "ReplicationController" -> true;
            case "StatefulSet.apps", "ReplicaSet.apps" -> {
                JsonNode spec = object.content().tree().path("spec");
                yield spec.path("replicas").asLong() == 0
                        || WorkloadReadinessRules.isOnDelete(spec.path("updateStrategy"));
            }
            default -> false;
        };
    }

    /** Whether writing a status would change nothing. A built-in kind stores a zero and an absent field alike. */
    public static boolean isStored(CanonicalJson status, HubObject object, boolean isCustom) {
        return status.equals(object.status())
                || (!isCustom
                        && withoutZeros(status.tree())
                                .equals(withoutZeros(object.status().tree())));
    }

    private static JsonNode withoutZeros(JsonNode value) {
        value.forEach(StatusAggregator::withoutZeros);
        if (value instanceof ObjectNode object) {
            object.removeIf(field -> Json.isHollow(field) || (field.isNumber() && field.asDouble() == 0));
        }
        return value;
    }
}
