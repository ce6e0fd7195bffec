package dev.drover.render.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.Ownership;
import dev.drover.core.fields.FieldSets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Tells the fields of a hub object's spec that its author wrote from those that the hub filled in. What a server
 * allocates, and what its admission plugins add, has no manager in {@code managedFields}.
 */
final class FieldAuthorship {
    /** The hub's own controllers, and the entry to which a server gives all fields whose managers it has lost. */
    private static final Set<String> NOT_AUTHORS =
            Set.of("kube-controller-manager", "kube-scheduler", "k3s", "before-first-apply");

    /** A field set has the same entry for a map that was written empty as for one that is replaced only whole. */
    private static final Set<String> FILLED_WHEN_EMPTY = Set.of("resources", "securityContext");

    private final ObjectNode managed = Json.object();
    private final JsonNode manifest;

    FieldAuthorship(JsonNode object) {
        for (JsonNode entry : object.at("/metadata/managedFields")) {
            if (!NOT_AUTHORS.contains(entry.path("manager").asText())
                    && entry.at("/fieldsV1/f:spec") instanceof ObjectNode fields) {
                FieldSets.unite(managed, fields);
            }
        }
        manifest = Json.tryParse(Ownership.annotation(object, Ownership.LAST_APPLIED))
                .path("spec");
    }

    /** Whether {@code managedFields} has any author. Without one, there is no telling who set a field. */
    boolean isKnown() {
        return !managed.isEmpty();
    }

    /** A value that kubectl applies gets no manager if the object has it already, so kubectl's record counts too. */
    boolean isWritten(String field) {
        return managed.has("f:" + field) || isGiven(manifest.path(field));
    }

    /** With an empty value, a manifest asks the server to choose. */
    private static boolean isGiven(JsonNode value) {
        return value.isContainerNode() ? !value.isEmpty() : !List.of("", "0").contains(value.asText(""));
    }

    boolean isFilledIn(String field) {
        return isKnown() && !isWritten(field);
    }

    /** Whether the author wrote a field of the item of a list that has these keys. */
    boolean isWritten(String list, JsonNode keys, String field) {
        String step = "k:" + Json.write(keys);
        return managed.path("f:" + list).path(step).has("f:" + field)
                || isGiven(FieldSets.child(manifest.path(list), step).path(field));
    }

    /** Whether kubectl's record of the manifest has this item in a list. */
    boolean lists(String list, JsonNode item) {
        return manifest.path(list).valueStream().anyMatch(item::equals);
    }

    /** Removes from the spec, at every depth, what the author did not write. */
    void retainWritten(ObjectNode spec) {
        if (isKnown()) {
            retainFields(spec, managed, manifest);
        }
    }

    private static void retainFields(ObjectNode map, JsonNode owned, JsonNode written) {
        for (String name : map.propertyStream().map(Map.Entry::getKey).toList()) {
            JsonNode parts = owned.path("f:" + name);
            if (parts.isMissingNode() && !written.hasNonNull(name)) {
                map.remove(name);
            } else if (map.path(name) instanceof ObjectNode inner
                    && (!parts.isEmpty() || FILLED_WHEN_EMPTY.contains(name))) {
                retainFields(inner, parts, written.path(name));
            } else if (map.path(name) instanceof ArrayNode list && !parts.isEmpty()) {
                retainItems(list, parts, written.path(name));
            }
        }
    }

    private static void retainItems(ArrayNode list, JsonNode owned, JsonNode written) {
        list.removeIf(item -> stepOf(item, owned).isEmpty());
        for (JsonNode item : list) {
            String step = stepOf(item, owned).orElseThrow();
            if (item instanceof ObjectNode map && !owned.path(step).isEmpty()) {
                retainFields(map, owned.path(step), FieldSets.child(written, step));
            }
        }
    }

    private static Optional<String> stepOf(JsonNode item, JsonNode owned) {
        Stream<String> steps = owned.propertyStream().map(Map.Entry::getKey);
        return steps.filter(step -> FieldSets.matchesItem(step, item)).findFirst();
    }
}
