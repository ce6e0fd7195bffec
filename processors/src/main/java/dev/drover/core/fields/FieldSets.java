package dev.drover.core.fields;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import java.util.Map;

/**
 * Reads the field sets of {@code metadata.managedFields}. A step in one names a map's field ({@code f:image}), or a
 * list's item by its keys ({@code k:{"name":"web"}}) or by its value ({@code v:"a"}).
 */
public final class FieldSets {
    /** The step by which a set owns a map or list itself, beside some of its parts. */
    public static final String SELF = ".";

    private FieldSets() {}

    /** The part of a value that one step of a field set names. */
    public static JsonNode child(JsonNode value, String step) {
        return step.startsWith("f:") ? value.path(step.substring(2)) : value.path(indexOf(value, step));
    }

    /** The item of a list that a step names by its value ({@code v:}) or its keys ({@code k:}); else -1. */
    public static int indexOf(JsonNode list, String step) {
        if (!list.isArray() || step.startsWith("f:") || step.equals(SELF)) {
            return -1;
        }
        JsonNode wanted = Json.parse(step.substring(2));
        int defaulted = -1;
        for (int index = 0; index < list.size(); index++) {
            JsonNode item = list.path(index);
            if (step.startsWith("v:") ? item.equals(wanted) : hasKeys(item, wanted, false)) {
                return index;
            }
            if (step.startsWith("k:") && hasKeys(item, wanted, true)) {
                defaulted = index; // The server fills in a key that has a default, such as a port's protocol.
            }
        }
        return defaulted;
    }

    private static boolean hasKeys(JsonNode item, JsonNode keys, boolean mayLackSome) {
        return keys.propertyStream()
                .allMatch(
                        key -> item.has(key.getKey()) ? item.path(key.getKey()).equals(key.getValue()) : mayLackSome);
    }

    /** Whether a step names this item of a list. Where the list repeats a key, one step names several items. */
    public static boolean matchesItem(String step, JsonNode item) {
        return indexOf(Json.array().add(item), step) == 0;
    }

    public static ObjectNode union(ObjectNode one, ObjectNode other) {
        ObjectNode both = one.deepCopy();
        unite(both, other);
        return both;
    }

    /** Adds one set to another. In a set, {} says that a field is owned; once it has parts, "." says so. */
    public static void unite(ObjectNode into, ObjectNode from) {
        for (Map.Entry<String, JsonNode> field : from.properties()) {
            JsonNode existing = into.path(field.getKey());
            ObjectNode parts = field.getValue().deepCopy();
            if (existing instanceof ObjectNode target) {
                if (target.isEmpty() != parts.isEmpty()) {
                    target.putObject(SELF);
                }
                unite(target, parts);
            } else {
                into.set(field.getKey(), parts);
            }
        }
    }
}
