package dev.drover.benchmark.simulator;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.benchmark.workload.JsonBytes;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Builds a simulated edge's responses for readiness, its version and aggregated discovery. */
final class DiscoveryResponses {
    private static final List<String> STORED =
            List.of("create", "delete", "deletecollection", "get", "list", "patch", "update", "watch");

    private static final Map<String, byte[]> PAGES = Map.of(
            "/readyz", "ok".getBytes(StandardCharsets.UTF_8),
            "/version", version(),
            "/api", groups(type -> type.group().isEmpty()),
            "/apis", groups(type -> !type.group().isEmpty()));

    private DiscoveryResponses() {}

    static Optional<byte[]> page(String path) {
        return Optional.ofNullable(PAGES.get(path));
    }

    private static byte[] version() {
        return JsonBytes.bytes(
                JsonBytes.object().put("major", "1").put("minor", "34").put("gitVersion", "v1.34.0+simulated"));
    }

    private static byte[] groups(Predicate<SimulatedResource> isListed) {
        ObjectNode list =
                JsonBytes.object().put("kind", "APIGroupDiscoveryList").put("apiVersion", "apidiscovery.k8s.io/v2");
        Map<String, ArrayNode> resources = new HashMap<>();
        for (SimulatedResource type :
                SimulatedResource.ALL.stream().filter(isListed).toList()) {
            describe(
                    type,
                    resources
                            .computeIfAbsent(type.group(), name -> addGroup(list, type))
                            .addObject());
        }
        return JsonBytes.bytes(list);
    }

    private static ArrayNode addGroup(ObjectNode list, SimulatedResource type) {
        ObjectNode group = list.withArrayProperty("items").addObject();
        group.putObject("metadata").put("name", type.group());
        return group.putArray("versions")
                .addObject()
                .put("version", type.version())
                .put("freshness", "Current")
                .putArray("resources");
    }

    private static void describe(SimulatedResource type, ObjectNode entry) {
        ObjectNode kind = JsonBytes.object().put("group", "").put("version", "").put("kind", type.kind());
        entry.put("resource", type.plural())
                .put("singularResource", type.kind().toLowerCase(Locale.ROOT))
                .put("scope", type.isNamespaced() ? "Namespaced" : "Cluster")
                .set("responseKind", kind);
        (type.kind().endsWith("Review") ? List.of("create") : STORED).forEach(entry.putArray("verbs")::add);
        if (type.hasStatus()) {
            ObjectNode status = entry.putArray("subresources").addObject().put("subresource", "status");
            status.set("responseKind", kind);
            status.putArray("verbs").add("get").add("patch").add("update");
        }
    }
}
