package dev.drover.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Json;
import java.util.List;

/** Leaves out the addresses and ports that the hub allocated to a Service, so that each edge allocates its own. */
final class ServiceCleaner {
    private ServiceCleaner() {}

    static void clean(ObjectNode service) {
        ObjectNode spec = service.withObjectProperty("spec");
        // A field that a user chose has a manager. One that the server allocated has none.
        List<JsonNode> chosen = service.at("/metadata/managedFields")
                .valueStream()
                .map(entry -> entry.at("/fieldsV1/f:spec"))
                .toList();
        spec.remove("clusterIPs");
        if (!spec.path("clusterIP").asText().equals("None")) {
            spec.remove("clusterIP");
        }
        for (String field : List.of("healthCheckNodePort", "ipFamilies", "ipFamilyPolicy")) {
            if (chosen.stream().noneMatch(fields -> fields.has("f:" + field))) {
                spec.remove(field);
            }
        }
        for (JsonNode port : spec.path("ports")) {
            String key = "k:" + Json.write(port.<ObjectNode>deepCopy().retain("port", "protocol"));
            if (chosen.stream()
                    .noneMatch(fields -> fields.path("f:ports").path(key).has("f:nodePort"))) {
                Json.remove(port, "", "nodePort");
            }
        }
    }
}
