package dev.drover.delivery.fields;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.fields.FieldSets;
import java.util.Map;
import java.util.TreeMap;

/** Extracts the part of an object that a server-side apply can change: the fields that Drover owns or now sets. */
public final class ApplyScope {
    private ApplyScope() {}

    /** The object without the edge's defaults and other managers' fields, which an apply leaves as they are. */
    public static JsonNode of(ObjectNode object, JsonNode managedFields, ObjectNode copy) {
        return part(object, ManagedFields.ownedByDrover(managedFields), copy);
    }

    private static JsonNode part(JsonNode value, JsonNode owned, JsonNode sent) {
        if (value.isObject()) {
            // In a field set, {} says that a value is owned whole.
            return owned.isObject() && owned.isEmpty() && !(sent.isObject() && sent.isEmpty())
                    ? value
                    : fields(value, owned, sent);
        }
        return value.isArray() && !owned.isEmpty() ? items(value, owned, sent) : value;
    }

    private static ObjectNode fields(JsonNode map, JsonNode owned, JsonNode sent) {
        ObjectNode kept = Json.object();
        map.forEachEntry((name, value) -> {
            if (owned.has("f:" + name) || sent.has(name)) {
                kept.set(name, part(value, owned.path("f:" + name), sent.path(name)));
            }
        });
        return kept;
    }

    private static ArrayNode items(JsonNode list, JsonNode owned, JsonNode sent) {
        Map<Integer, JsonNode> kept = new TreeMap<>();
        owned.forEachEntry((step, fields) -> {
            int index = FieldSets.indexOf(list, step);
            if (index >= 0) {
                kept.put(index, part(list.path(index), fields, FieldSets.child(sent, step)));
            }
        });
        return Json.array().addAll(kept.values());
    }
}
