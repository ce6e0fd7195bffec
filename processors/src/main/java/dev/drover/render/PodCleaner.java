package dev.drover.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.DroverException;
import dev.drover.model.Json;
import dev.drover.model.Marks;
import java.util.List;

/** Leaves to each edge what the hub filled in about pods: how many a workload has, and how a bare one is scheduled. */
final class PodCleaner {
    private static final String CLIENT_SIDE_APPLY = "kubectl-client-side-apply";

    private PodCleaner() {}

    /** An edge refuses a priority or an overhead that differs from the one it works out. */
    static void cleanPod(ObjectNode pod) {
        Json.remove(pod, "/spec", "ephemeralContainers");
        for (String field : List.of("priority", "preemptionPolicy", "overhead", "nodeName")) {
            if (isFilledIn(pod, field, List.of())) {
                Json.remove(pod, "/spec", field);
            }
        }
    }

    /** A manifest omits the replicas so that an autoscaler may set them. Sending the default would undo its work. */
    static void cleanWorkload(ObjectNode workload) {
        if (workload.at("/spec/replicas").asLong() == 1
                && isFilledIn(workload, "replicas", omitsReplicas(workload) ? List.of(CLIENT_SIDE_APPLY) : List.of())) {
            Json.remove(workload, "/spec", "replicas");
        }
    }

    /** A field that a user chose has a manager. Where the server kept no managers at all, there is no telling. */
    private static boolean isFilledIn(JsonNode object, String field, List<String> ignoredManagers) {
        JsonNode entries = object.at("/metadata/managedFields");
        return !entries.isEmpty()
                && entries.valueStream()
                        .filter(entry ->
                                !ignoredManagers.contains(entry.path("manager").asText()))
                        .noneMatch(entry -> entry.at("/fieldsV1/f:spec").has("f:" + field));
    }

    /** A client-side apply becomes the manager of the defaults too, so only its annotation tells. */
    private static boolean omitsReplicas(JsonNode workload) {
        try {
            JsonNode spec =
                    Json.parse(Marks.annotation(workload, Cleaner.LAST_APPLIED)).path("spec");
            return spec.isObject() && !spec.hasNonNull("replicas");
        } catch (DroverException notJson) {
            return false;
        }
    }
}
