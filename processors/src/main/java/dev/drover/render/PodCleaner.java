package dev.drover.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Json;
import java.util.List;

/** Leaves out how the hub would schedule a bare Pod. An edge refuses a priority that differs from its own. */
final class PodCleaner {
    private PodCleaner() {}

    static void clean(ObjectNode pod) {
        Json.remove(pod, "/spec", "ephemeralContainers");
        // A field that a user chose has a manager. Where the server kept no managers at all, there is no telling.
        JsonNode entries = pod.at("/metadata/managedFields");
        for (String field : List.of("priority", "preemptionPolicy", "overhead", "nodeName")) {
            if (!entries.isEmpty()
                    && entries.valueStream()
                            .noneMatch(entry -> entry.at("/fieldsV1/f:spec").has("f:" + field))) {
                Json.remove(pod, "/spec", field);
            }
        }
    }
}
