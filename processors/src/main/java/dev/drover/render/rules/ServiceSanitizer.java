package dev.drover.render.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import java.util.List;

/** Removes the addresses and ports that the hub allocated to a Service, so that each edge allocates its own. */
final class ServiceSanitizer {
    private ServiceSanitizer() {}

    static void sanitize(ObjectNode service) {
        ObjectNode spec = service.withObjectProperty("spec");
        FieldAuthorship author = new FieldAuthorship(service);
        boolean isHeadless = spec.path("clusterIP").asText().equals("None");
        if (isHeadless || !author.isWritten("clusterIPs")) {
            spec.remove("clusterIPs");
        }
        if (!isHeadless && !author.isWritten("clusterIP") && !author.isWritten("clusterIPs")) {
            spec.remove("clusterIP");
        }
        for (String field : List.of("healthCheckNodePort", "ipFamilies", "ipFamilyPolicy")) {
            if (!author.isWritten(field)) {
                spec.remove(field);
            }
        }
        // A server's watch shows this field of such a Service, and its listing does not.
        if (spec.path("type").asText().equals("ExternalName")) {
            spec.remove("internalTrafficPolicy");
        }
        for (JsonNode port : spec.path("ports")) {
            if (!author.isWritten("ports", port.<ObjectNode>deepCopy().retain("port", "protocol"), "nodePort")) {
                Json.remove(port, "", "nodePort");
            }
        }
    }
}
