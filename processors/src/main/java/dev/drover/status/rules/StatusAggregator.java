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
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Aggregates the statuses that the edges report for an object's copies into the status of the hub object. */
public final class StatusAggregator {
    private static final Set<String> REPLICATED =
            Set.of("Deployment.apps", "StatefulSet.apps", "ReplicaSet.apps", "ReplicationController");

    private StatusAggregator() {}

    /**
     * The status to write, followed by fallbacks for when the hub refuses it, as a rule in a schema may. Only the
     * reports of the current targets count.
     *
     * @param isVerbatim whether a workload's only edge is shown unchanged, and not scaled to the hub's replicas
     * @param hasSubresource if false, each status write raises the generation, so no observedGeneration could be true
     */
    public static List<CanonicalJson> candidates(
            HubObject object,
            List<CopyReport> reports,
            boolean isVerbatim,
            boolean hasSubresource,
            StatusSchema schema,
            Instant now) {
        List<ParsedReport> targets = ParsedReport.weakestFirst(reports);
        ObjectNode previous = object.status().tree();
        String kind = object.key().kind().toString();
        if (kind.equals("Job.batch")) {
            return JobStatusAggregator.candidates(previous, targets, now);
        }
        if (HookAnnotations.isExpired(object)) {
            // A Pod that seemed to be pending again would be sent to further edges.
            return List.of(object.status());
        }
        if (kind.equals("ResourceQuota")) {
            // The hub would enforce a quota that has a status, with no controller to keep its counts true.
            return List.of(CanonicalJson.EMPTY);
        }
        List<ObjectNode> statuses =
                aggregate(object, targets, isVerbatim, ConditionAggregator.aggregate(targets, previous, now));
        for (ObjectNode status : statuses) {
            BuiltInStatusAggregator.complete(kind, status, previous, targets);
            targets.stream()
                    .map(ParsedReport::lastStatus)
                    .filter(ObservedGenerations::isReportedBy)
                    .findFirst()
                    .ifPresent(reported -> status.set(OBSERVED, reported.path(OBSERVED)));
            schema.complete(status, areAllCurrent(targets) ? targets.get(0).status() : Json.object());
            translateGenerations(status, object, targets);
            if (!hasSubresource) {
                ObservedGenerations.remove(status);
            }
            if (status.path(OBSERVED).asLong() == 0 && looksCurrentWithoutGeneration(object)) {
                ConditionAggregator.addReconciling(status, targets, previous, now);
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
        return kind.equals(Kind.JOB) // A finished Job must stay finished.
                ? candidates
                : candidates.stream()
                        .map(status -> CanonicalJson.of(status.tree().without("conditions")))
                        .distinct()
                        .toList();
    }

    private static List<ObjectNode> aggregate(
            HubObject object, List<ParsedReport> targets, boolean isVerbatim, ArrayNode conditions) {
        String kind = object.key().kind().toString();
        boolean areAllCurrent = areAllCurrent(targets);
        boolean isCounted = !(isVerbatim && areAllCurrent);
        if (isCounted && REPLICATED.contains(kind)) {
            long replicas = object.at("/spec/replicas").asLong();
            return List.of(withConditions(conditions, WorkloadStatusAggregator.replicated(kind, replicas, targets)));
        }
        if (isCounted && kind.equals("DaemonSet.apps")) {
            return List.of(withConditions(conditions, WorkloadStatusAggregator.daemonSet(targets)));
        }
        ObjectNode first = areAllCurrent && targets.size() == 1
                ? weakestStatus(targets)
                : withConditions(conditions, WorkloadStatusAggregator.summed(targets));
        return areAllCurrent ? List.of(first, withConditions(conditions, weakestStatus(targets))) : List.of(first);
    }

    static ObjectNode weakestStatus(List<ParsedReport> targets) {
        return targets.get(0).status().deepCopy();
    }

    static boolean areAllCurrent(List<ParsedReport> targets) {
        return !targets.isEmpty() && targets.stream().map(ParsedReport::report).allMatch(CopyReport::isCurrent);
    }

    private static ObjectNode withConditions(ArrayNode conditions, ObjectNode status) {
        if (status.path("conditions").isArray()) {
            status.remove("conditions");
        }
        return conditions.isEmpty() ? status : status.set("conditions", conditions.deepCopy());
    }

    /** Reports the hub's generation as observed only once every edge has observed the generation of its copy. */
    private static void translateGenerations(ObjectNode status, HubObject object, List<ParsedReport> targets) {
        ObservedGenerations.set(status, object.generation());
        if (targets.isEmpty()) {
            ObservedGenerations.set(status, 0);
        } else if (!targets.stream().allMatch(target -> target.report().isObserved())
                || overstatesReadiness(status, object, targets)) {
            ObservedGenerations.set(status, Math.max(0, object.generation() - 1));
        }
    }

    /** Whether a workload would look rolled out too early, as when only an override gives it replicas. */
    private static boolean overstatesReadiness(ObjectNode status, HubObject object, List<ParsedReport> targets) {
        return WorkloadReadinessRules.covers(object.key().kind())
                && !targets.stream().allMatch(target -> target.report().isReady())
                && ReadinessRules.saysReady(status, object);
    }

    /** A built-in kind stores no generation 0, and kstatus finds these current when it sees no generation. */
    static boolean looksCurrentWithoutGeneration(HubObject object) {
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
        CanonicalJson stored = object.status();
        return status.equals(stored)
                || (!isCustom && withoutZeros(status.tree()).equals(withoutZeros(stored.tree())));
    }

    private static JsonNode withoutZeros(JsonNode value) {
        value.forEach(StatusAggregator::withoutZeros);
        if (value instanceof ObjectNode object) {
            object.removeIf(field -> Json.isEmpty(field) || (field.isNumber() && field.asDouble() == 0));
        }
        return value;
    }
}
