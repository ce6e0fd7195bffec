package dev.drover.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Json;
import dev.drover.model.Marks;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** Reads and rewrites {@code metadata.managedFields}, the server's record of who owns which field. */
public final class ManagedFields {
    private ManagedFields() {}

    static boolean isDroversApply(JsonNode entry) {
        return entry.path("manager").asText().equals(Marks.MANAGER)
                && entry.path("operation").asText().equals("Apply");
    }

    /** The part of a value that one step of a field set names. */
    static JsonNode child(JsonNode value, String step) {
        return step.startsWith("f:") ? value.path(step.substring(2)) : value.path(indexOf(value, step));
    }

    /** The item of a list that a step names by its value ({@code v:}) or its keys ({@code k:}); else -1. */
    static int indexOf(JsonNode list, String step) {
        if (!list.isArray() || step.startsWith("f:")) {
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

    /**
     * The entries with which Drover owns all that these managers own, so that its next apply drops the fields that
     * the hub lacks. Empty if there is nothing to take.
     */
    static Optional<ArrayNode> takeFrom(JsonNode object, Predicate<String> managers) {
        return take(object, (entry, own) -> {
            if (managers.test(entry.path("manager").asText())) {
                ObjectNode fields = entry.withObjectProperty("fieldsV1");
                fields.remove("f:status");
                unite(own, fields);
                fields.removeAll();
            }
        });
    }

    /** The entries with which Drover owns all that is in these lists and maps, so that its next apply replaces them. */
    static Optional<ArrayNode> takeParts(JsonNode object, Collection<List<String>> parts) {
        return take(object, (entry, own) -> {
            for (List<String> steps : parts) {
                JsonNode theirs = entry.path("fieldsV1");
                for (String step : steps) {
                    theirs = theirs.path(step);
                }
                if (theirs instanceof ObjectNode items && !items.isEmpty()) {
                    ObjectNode ours = own;
                    for (String step : steps) {
                        ours = ours.withObjectProperty(step);
                    }
                    unite(ours, items);
                    prune(entry.withObjectProperty("fieldsV1"), steps);
                }
            }
        });
    }

    private static Optional<ArrayNode> take(JsonNode object, BiConsumer<ObjectNode, ObjectNode> move) {
        JsonNode before = object.at("/metadata/managedFields");
        String apiVersion = object.path("apiVersion").asText();
        ObjectNode own = Json.object()
                .put("manager", Marks.MANAGER)
                .put("operation", "Apply")
                .put("apiVersion", apiVersion)
                .put("fieldsType", "FieldsV1");
        ObjectNode ownFields = own.putObject("fieldsV1");
        ArrayNode after = Json.array().add(own);
        boolean hasMoved = false;
        for (JsonNode original : before) {
            ObjectNode entry = original.deepCopy();
            if (isDroversApply(entry)) {
                unite(ownFields, entry.withObjectProperty("fieldsV1"));
                continue;
            }
            // The fields of another version may have other names.
            if (!entry.has("subresource") && entry.path("apiVersion").asText().equals(apiVersion)) {
                move.accept(entry, ownFields);
                hasMoved |= !entry.equals(original);
            }
            if (!entry.path("fieldsV1").isEmpty()) {
                after.add(entry);
            }
        }
        return hasMoved ? Optional.of(after) : Optional.empty();
    }

    /** In a field set, {} says that a field is owned; once it has parts, "." says so. */
    private static void unite(ObjectNode into, ObjectNode from) {
        for (Map.Entry<String, JsonNode> field : from.properties()) {
            JsonNode existing = into.path(field.getKey());
            ObjectNode parts = field.getValue().deepCopy();
            if (existing instanceof ObjectNode target) {
                if (target.isEmpty() != parts.isEmpty()) {
                    target.putObject(".");
                }
                unite(target, parts);
            } else {
                into.set(field.getKey(), parts);
            }
        }
    }

    /** Removes a branch, and the parents that held nothing else. */
    private static void prune(ObjectNode set, List<String> steps) {
        ObjectNode child = set.withObjectProperty(steps.get(0));
        if (steps.size() > 1) {
            prune(child, steps.subList(1, steps.size()));
        }
        if (steps.size() == 1 || child.isEmpty()) {
            set.remove(steps.get(0));
        }
    }
}
