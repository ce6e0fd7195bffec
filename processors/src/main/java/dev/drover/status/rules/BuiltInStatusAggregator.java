package dev.drover.status.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.report.rules.Conditions;
import java.util.Comparator;
import java.util.List;

/**
 * Corrects the aggregated status of built-in kinds that need rules of their own, such as Pods, volumes and CronJobs.
 * Without these rules a health check would misread the status, or the hub would store something else and be written to
 * again after each start.
 */
final class BuiltInStatusAggregator {
    private static final String PHASE = "phase";
    private static final String COLLISIONS = "collisionCount";
    private static final String PENDING = "Pending";
    private static final String SCHEDULED = "lastScheduleTime";
    private static final String SUCCEEDED = "lastSuccessfulTime";

    private BuiltInStatusAggregator() {}

    static void complete(String kind, ObjectNode status, JsonNode previous, List<ParsedReport> targets) {
        switch (kind) {
            case "Deployment.apps", "StatefulSet.apps", "DaemonSet.apps" -> {
                // The hub refuses every status in which this counter is absent or lower, once it has stored one.
                if (previous.has(COLLISIONS)) {
                    copyFields(status, previous, COLLISIONS);
                }
            }
            case "Pod" -> {
                status.put(PHASE, worstPhase(targets, "Failed", "Unknown", PENDING, "Running", "Succeeded"));
                copyFields(status, previous, "qosClass"); // The hub worked out its own, and takes no other.
            }
            case "PersistentVolumeClaim" -> status.put(PHASE, worstPhase(targets, "Lost", PENDING, "Bound"));
            case "PersistentVolume" -> {
                status.put(PHASE, worstPhase(targets, "Failed", PENDING, "Released", "Available", "Bound"));
                status.remove("lastPhaseTransitionTime"); // The hub sets it.
                if (status.path(PHASE).equals(previous.path(PHASE))) {
                    copyFields(status, previous, "lastPhaseTransitionTime");
                }
            }
            case "CronJob.batch" -> showWorstRun(status, targets);
            case "HorizontalPodAutoscaler.autoscaling" -> {
                // Argo CD takes ScalingLimited on one edge for health, whatever the others say.
                if (!Conditions.isTrue(status, "AbleToScale")
                        && status.path("conditions") instanceof ArrayNode conditions) {
                    conditions.removeIf(each -> Conditions.type(each).equals("ScalingLimited"));
                }
            }
            case "PodDisruptionBudget.policy" -> {
                // Argo CD takes any condition of a budget that is not False for health.
                if (Conditions.find(status, "DisruptionAllowed") instanceof ObjectNode allowed
                        && !Conditions.isTrue(allowed)) {
                    allowed.put("status", "False");
                }
            }
            default -> {}
        }
    }

    /** The worst phase that any edge reports. {@code phases} are given worst first, and no phase counts as Pending. */
    private static String worstPhase(List<ParsedReport> targets, String... phases) {
        return targets.stream()
                .map(target -> target.status().path(PHASE).asText(PENDING))
                .min(Comparator.comparing(List.of(phases)::indexOf))
                .orElse(PENDING);
    }

    /**
     * Copies a CronJob's times from one edge, since no two edges finish in the same second, and a failed run shows only
     * in how a single edge's times compare.
     */
    private static void showWorstRun(ObjectNode status, List<ParsedReport> targets) {
        targets.stream()
                .map(ParsedReport::status)
                .min(Comparator.comparing((ObjectNode each) -> !hasFailedSinceASuccess(each))
                        .thenComparing(each -> each.path(SUCCEEDED).asText()))
                .ifPresent(worst -> copyFields(status, worst, SCHEDULED, SUCCEEDED, "active"));
    }

    private static boolean hasFailedSinceASuccess(JsonNode status) {
        String success = status.path(SUCCEEDED).asText();
        return status.path("active").isEmpty()
                && !success.isEmpty()
                && success.compareTo(status.path(SCHEDULED).asText()) < 0;
    }

    private static void copyFields(ObjectNode status, JsonNode from, String... fields) {
        for (String field : fields) {
            if (from.has(field)) {
                status.set(field, from.path(field).deepCopy());
            } else {
                status.remove(field);
            }
        }
    }
}
