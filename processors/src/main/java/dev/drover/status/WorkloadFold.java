package dev.drover.status;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Json;
import java.util.Comparator;
import java.util.List;
import java.util.stream.LongStream;

/** The counters of a duplicated workload show its weakest edge, so that 2/2 means 2/2 everywhere. */
final class WorkloadFold {
    private WorkloadFold() {}

    /** For Deployments, StatefulSets, ReplicaSets and ReplicationControllers. The targets come weakest first. */
    static ObjectNode replicated(String kind, long replicas, List<Target> targets) {
        ObjectNode status = Json.object();
        for (String counter : goodCounters(kind)) {
            put(status, counter, scaled(targets, counter, replicas, false).min().orElse(0));
        }
        put(
                status,
                "unavailableReplicas",
                scaled(targets, "unavailableReplicas", replicas, true).max().orElse(0));
        if (targets.stream().allMatch(target -> target.report().isCurrent())) {
            // The most, since a total above the updated count is how kubectl knows that old replicas remain.
            put(
                    status,
                    "replicas",
                    scaled(targets, "replicas", replicas, true).max().orElse(0));
        }
        // Likewise, two revisions that differ are how it knows that a StatefulSet is still rolling.
        targets.stream()
                .map(Target::status)
                .min(Comparator.comparing(each -> each.path("currentRevision").equals(each.path("updateRevision"))))
                .ifPresent(each -> status.setAll(each.deepCopy().retain("currentRevision", "updateRevision")));
        return status;
    }

    /** Each edge has its own number of nodes, so the counters make sense only together. */
    static ObjectNode daemonSet(List<Target> targets) {
        return StatusFold.isWhole(targets)
                ? targets.get(0).status().deepCopy().without(List.of("conditions", "collisionCount"))
                : Json.object();
    }

    /** An edge whose copy has another number of replicas than the hub object counts by its share. */
    private static LongStream scaled(List<Target> targets, String counter, long replicas, boolean roundsUp) {
        return targets.stream().mapToLong(target -> {
            long own = target.report().condition().replicas();
            long count = target.count(counter);
            if (own == replicas || !target.report().isCurrent()) {
                return count;
            }
            if (own == 0) { // It was asked for nothing, and has all of that.
                return counter.equals("unavailableReplicas") ? 0 : replicas;
            }
            return (count * replicas + (roundsUp ? own - 1 : 0)) / own;
        });
    }

    private static List<String> goodCounters(String kind) {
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
