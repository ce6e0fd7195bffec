package dev.drover.dialect.drover;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.Ownership;

/**
 * Recovers the nulls in a Propagation's overrides, each of which removes a field. A client-side {@code kubectl apply}
 * drops them from the spec, and keeps them only in its last-applied annotation.
 */
final class LastAppliedOverrides {
    private LastAppliedOverrides() {}

    /** The annotation's overrides if they differ from the spec's by nothing but nulls; otherwise the spec's. */
    static JsonNode of(JsonNode propagation) {
        JsonNode stored = propagation.at("/spec/overrides");
        JsonNode applied = Json.tryParse(Ownership.annotation(propagation, Ownership.LAST_APPLIED))
                .at("/spec/overrides");
        return dropNulls(applied.deepCopy()).equals(stored) ? applied : stored;
    }

    private static JsonNode dropNulls(JsonNode value) {
        if (value instanceof ObjectNode map) {
            map.removeNulls();
        }
        value.forEach(LastAppliedOverrides::dropNulls);
        return value;
    }
}
