package dev.drover.render.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.copy.SyncOptions;
import java.util.Map;
import java.util.Optional;

/**
 * Removes the default StorageClass or IngressClass that the hub's admission gave a PersistentVolumeClaim or an Ingress,
 * so that each edge gives the copy its own default.
 */
public final class DefaultClasses {
    private static final Map<Kind, String> FIELDS =
            Map.of(Kind.PVC, "storageClassName", Kind.INGRESS, "ingressClassName");

    private DefaultClasses() {}

    static void remove(ObjectNode copy) {
        filledIn(copy).ifPresent(field -> Json.remove(copy, "/spec", field));
    }

    /**
     * Marks a defaulted class as edge-owned. A server defaults a class only at creation, so a copy must keep the class
     * that it has, even where Drover owns that field. An override that names a class is not affected.
     */
    public static SyncOptions leftToEdge(SyncOptions options, Kind kind, CanonicalJson source, JsonNode copy) {
        Optional<String> defaulted = FIELDS.containsKey(kind) ? filledIn(source.tree()) : Optional.empty();
        Optional<String> unset = defaulted.filter(field -> !copy.path("spec").has(field));
        return unset.map(field -> options.withEdgeOwned("/spec/" + field)).orElse(options);
    }

    private static Optional<String> filledIn(JsonNode object) {
        return Optional.ofNullable(FIELDS.get(Kind.of(object)))
                .filter(field -> object.path("spec").has(field) && new FieldAuthorship(object).isFilledIn(field));
    }
}
