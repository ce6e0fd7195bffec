package dev.drover.status.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Aggregates the replica counters of Deployments and similar workloads. A duplicated workload shows its weakest edge,
 * so that 2/2 means 2/2 everywhere. A workload whose replicas are divided shows the sum.
 */
final class WorkloadStatusAggregator {
    private static final String UNAVAILABLE = "unavailableReplicas";

    private WorkloadStatusAggregator() {}

    /** For Deployments, StatefulSets, ReplicaSets and ReplicationControllers. The targets come weakest first. */
    static ObjectNode replicated(String kind, long replicas, List<ParsedReport> targets) {
        ObjectNode status = Json.object();
        boolean isDivided = isDivided(targets);
        for (String counter : progressCounters(kind)) {
            LongStream counts = scaled(targets, counter, replicas, false);
            put(status, counter, isDivided ? counts.sum() : counts.min().orElse(0));
        }
        // The maximum, since a total above the updated count is how kubectl knows that old replicas remain.
        boolean hasTotal = isDivided || StatusAggregator.areAllCurrent(targets);
        for (String counter : hasTotal ? List.of(UNAVAILABLE, "replicas") : List.of(UNAVAILABLE)) {
            LongStream counts = scaled(targets, counter, replicas, true);
            put(status, counter, isDivided ? counts.sum() : counts.max().orElse(0));
        }
        // Prefer an edge whose two revisions differ, which is how kubectl knows that a StatefulSet is still rolling.
        targets.stream()
                .map(ParsedReport::status)
                .min(Comparator.comparing(each -> each.path("currentRevision").equals(each.path("updateRevision"))))
                .ifPresent(each -> status.setAll(each.deepCopy().retain("currentRevision", "updateRevision")));
        return status;
    }

    /** Aggregates any other kind, and adds up its usual counters if its replicas are divided. */
    static ObjectNode summed(List<ParsedReport> targets) {
        ObjectNode status = GenericStatusAggregator.aggregate(targets);
        for (String counter : List.of("replicas", "readyReplicas", "availableReplicas", "updatedReplicas")) {
            Stream<JsonNode> values =
                    targets.stream().map(target -> target.status().path(counter));
            if (isDivided(targets) && values.anyMatch(JsonNode::isIntegralNumber)) {
                LongStream counts = scaled(targets, counter, 0, counter.equals("replicas"));
                status.put(counter, counts.sum());
            }
        }
        return status;
    }

    private static boolean isDivided(List<ParsedReport> targets) {
        return targets.stream().anyMatch(target -> target.report().share().isPresent());
    }

    /** Copies a DaemonSet's counters from the weakest edge, since each edge has its own number of nodes. */
    static ObjectNode daemonSet(List<ParsedReport> targets) {
        return StatusAggregator.areAllCurrent(targets)
                ? StatusAggregator.weakestStatus(targets).without(List.of("conditions", "collisionCount"))
                : Json.object();
    }

    /** Each edge's counter, scaled to the replicas that the hub gave the edge if its copy has another number. */
    private static LongStream scaled(List<ParsedReport> targets, String counter, long whole, boolean roundsUp) {
        return targets.stream().mapToLong(target -> {
            OptionalInt share = target.report().share();
            long replicas = share.isPresent() ? share.getAsInt() : whole;
            long own = target.report().statusDigest().replicas();
            long count = target.count(counter);
            if (own == replicas || !target.report().isCurrent()) {
                return count;
            }
            if (own == 0) { // An edge that is scaled to zero has all the replicas that it needs.
                return counter.equals(UNAVAILABLE) ? 0 : replicas;
            }
            return (count * replicas + (roundsUp ? own - 1 : 0)) / own;
        });
    }

    private static List<String> progressCounters(String kind) {
        return switch (kind) {
            case "Deployment.apps" -> List.of("readyReplicas", "availableReplicas", "updatedReplicas");
            case "StatefulSet.apps" ->
                List.of("readyReplicas", "availableReplicas", "updatedReplicas", "currentReplicas");
            default -> List.of("readyReplicas", "availableReplicas", "fullyLabeledReplicas");
        };
    }

    private static void put(ObjectNode status, String counter, long count) {
        if (count != 0) {
            status.put(counter, count);
        }
    }
}
