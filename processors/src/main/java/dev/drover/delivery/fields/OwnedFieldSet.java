package dev.drover.delivery.fields;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.core.fields.FieldSets;
import java.util.List;
import java.util.Map;

/**
 * The fields of a copy that Drover owns, and whether the edge stores each. It holds no values, so edges that got the
 * same copy have the same footprint.
 *
 * <p>It has the keys of a {@code managedFields} set. A field that is owned whole is {@code [outline]} where the object
 * has it and {@code false} where it has not; an outline is the value with {@code true} in place of each scalar.
 * A list that another manager owns whole is {@code true}.
 */
public final class OwnedFieldSet {
    /** An apply gives an empty list with keyed items no owner, so a later apply that lacks it does not remove it. */
    static final JsonNode UNOWNED_EMPTY_LIST = TextNode.valueOf("[]");

    private OwnedFieldSet() {}

    public static CanonicalJson of(JsonNode object) {
        FieldOwners owners = FieldOwners.of(object);
        ObjectNode footprint = branch(owners.drover(), owners.others(), object);
        object.forEachEntry((name, value) -> {
            if (!name.equals("metadata") && !name.equals("status")) {
                addEmptyLists(footprint, "f:" + name, value, owners);
            }
        });
        return CanonicalJson.of(footprint);
    }

    /** Notes the empty lists without an owner in one part of a value. */
    private static void addEmptyLists(ObjectNode footprint, String step, JsonNode part, FieldOwners parent) {
        if (!hasEmptyList(part)) {
            return;
        }
        FieldOwners owners = parent.at(step);
        if (part.isEmpty() && !owners.isOwned()) {
            footprint.set(step, UNOWNED_EMPTY_LIST);
        } else if (!owners.isOwnedWhole()
                && (footprint.path(step).isObject() || (part.isObject() && !owners.isOwned()))) {
            ObjectNode inner = footprint.withObjectProperty(step);
            part.forEachEntry((name, value) -> addEmptyLists(inner, "f:" + name, value, owners));
            for (String item : part.isArray() ? owners.steps().toList() : List.<String>of()) {
                addEmptyLists(inner, item, FieldSets.child(part, item), owners);
            }
        }
    }

    private static boolean hasEmptyList(JsonNode value) {
        for (JsonNode part : value) {
            if (hasEmptyList(part)) {
                return true;
            }
        }
        return value.isArray() && value.isEmpty();
    }

    private static ObjectNode branch(JsonNode own, List<JsonNode> others, JsonNode value) {
        ObjectNode footprint = Json.object();
        for (Map.Entry<String, JsonNode> field : own.properties()) {
            String step = field.getKey();
            if (step.equals(".")) {
                continue;
            }
            JsonNode stored = FieldSets.child(value, step);
            List<JsonNode> theirs = others.isEmpty()
                    ? others
                    : others.stream()
                            .map(set -> set.path(step))
                            .filter(set -> !set.isEmpty())
                            .toList();
            if (!field.getValue().isEmpty() || !theirs.isEmpty()) {
                // Where others own parts of it, it is not owned whole: they have taken all the parts that Drover had.
                footprint.set(step, branch(field.getValue(), theirs, stored));
            } else if (stored.isMissingNode()) {
                footprint.put(step, false);
            } else {
                footprint.putArray(step).add(outline(stored));
            }
        }
        for (JsonNode set : others) {
            set.properties().stream()
                    .filter(field -> field.getKey().startsWith("f:") && !footprint.has(field.getKey()))
                    .forEach(field -> addLists(footprint, field, value));
        }
        return footprint;
    }

    /** An empty list need not have an owner, so only another's claim shows that it was replaced. */
    private static void addLists(ObjectNode footprint, Map.Entry<String, JsonNode> theirs, JsonNode parent) {
        JsonNode stored = FieldSets.child(parent, theirs.getKey());
        if (theirs.getValue().isEmpty() && stored.isArray() && !stored.isEmpty()) {
            footprint.put(theirs.getKey(), true);
        } else if (stored.isObject()) {
            ObjectNode lists = branch(MissingNode.getInstance(), List.of(theirs.getValue()), stored);
            if (!lists.isEmpty()) {
                footprint.set(theirs.getKey(), lists);
            }
        }
    }

    private static JsonNode outline(JsonNode value) {
        if (value.isObject()) {
            ObjectNode outline = Json.object();
            value.properties().forEach(field -> outline.set(field.getKey(), outline(field.getValue())));
            return outline;
        }
        if (value.isArray()) {
            return Json.array()
                    .addAll(value.valueStream().map(OwnedFieldSet::outline).toList());
        }
        return BooleanNode.TRUE;
    }
}
