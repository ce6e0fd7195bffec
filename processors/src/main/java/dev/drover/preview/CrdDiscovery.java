package dev.drover.preview;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Predicts from a CRD what API discovery will say about its kind, once a server has the CRD. */
final class CrdDiscovery {
    private static final Set<String> VERBS = Set.of("create", "delete", "get", "list", "patch", "update", "watch");

    private CrdDiscovery() {}

    /** A server's discovery once it has the CRD. A kind that it serves already keeps its preferred version. */
    static ApiDiscovery with(ApiDiscovery discovery, JsonNode definition) {
        JsonNode spec = definition.path("spec");
        Kind kind = kind(definition);
        List<String> known = discovery.find(kind).map(ApiResource::versions).orElse(List.of());
        List<JsonNode> served = spec.path("versions")
                .valueStream()
                .filter(version -> version.path("served").asBoolean())
                .sorted(Comparator.comparing((JsonNode version) -> !known.contains(name(version)))
                        .thenComparing(version -> known.indexOf(name(version)))
                        .thenComparing(version -> !version.path("storage").asBoolean()))
                .toList();
        if (served.isEmpty()) {
            return discovery;
        }
        Map<Kind, ApiResource> resources = new HashMap<>(discovery.resources());
        ApiResource resource = new ApiResource(
                kind,
                spec.at("/names/plural").asText(),
                Json.strings(spec.at("/names/shortNames")),
                spec.path("scope").asText().equals("Namespaced"),
                served.stream().map(CrdDiscovery::name).toList(),
                VERBS,
                served.get(0).path("subresources").has("status"));
        resources.put(kind, resource);
        return new ApiDiscovery(resources, discovery.failedGroups());
    }

    private static String name(JsonNode version) {
        return version.path("name").asText();
    }

    static Kind kind(JsonNode definition) {
        JsonNode spec = definition.path("spec");
        return new Kind(Json.text(spec, "group"), Json.text(spec.path("names"), "kind"));
    }
}
