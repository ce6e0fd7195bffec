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
 * Computes which fields of a copy Drover owns, and whether the edge stores each of them. The result holds no values, so
 * all the edges that got the same copy can share one result.
 *
 * <p>The result has the keys of a {@code managedFields} set. A field that is owned whole is {@code [outline]} where the
 * object has the field, and {@code false} where it does not. An outline is the value with {@code true} in place of each
 * scalar. A list that another manager owns whole is {@code true}.
 */
public final class OwnedFieldSet {
    /** An apply gives an empty list with merge keys no owner, so a later apply without the list leaves it there. */
    static final JsonNode UNOWNED_EMPTY_LIST = TextNode.valueOf("[]");

    private OwnedFieldSet() {}

    public static CanonicalJson of(JsonNode object) {
        FieldOwners owners = FieldOwners.of(object);
        ObjectNode ownedFields = branch(owners.drover(), owners.others(), object);
        object.forEachEntry((name, value) -> {
            if (!name.equals("metadata") && !name.equals("status")) {
                addEmptyLists(ownedFields, "f:" + name, value, owners);
            }
        });
        return CanonicalJson.of(ownedFields);
    }

    /** Adds the empty lists without an owner that are in one part of a value. */
    private static void addEmptyLists(ObjectNode ownedFields, String step, JsonNode part, FieldOwners parent) {
        if (!hasEmptyList(part)) {
            return;
        }
        FieldOwners owners = parent.at(step);
        if (part.isEmpty() && !owners.isOwned()) {
            ownedFields.set(step, UNOWNED_EMPTY_LIST);
        } else if (!owners.isOwnedWhole()
                && (ownedFields.path(step).isObject() || (part.isObject() && !owners.isOwned()))) {
            ObjectNode inner = ownedFields.withObjectProperty(step);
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
        ObjectNode ownedFields = Json.object();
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
                // If other managers own parts of the field, they have taken all of Drover's, so it is not owned whole.
                ownedFields.set(step, branch(field.getValue(), theirs, stored));
            } else if (stored.isMissingNode()) {
                ownedFields.put(step, false);
            } else {
                ownedFields.putArray(step).add(outline(stored));
            }
        }
        for (JsonNode set : others) {
            set.properties().stream()
                    .filter(field -> field.getKey().startsWith("f:") && !ownedFields.has(field.getKey()))
                    .forEach(field -> addLists(ownedFields, field, value));
        }
        return ownedFields;
    }

    /** An empty list need not have an owner, so only another manager's ownership shows that the list was replaced. */
    private static void addLists(ObjectNode ownedFields, Map.Entry<String, JsonNode> theirs, JsonNode parent) {
        JsonNode stored = FieldSets.child(parent, theirs.getKey());
        if (theirs.getValue().isEmpty() && stored.isArray() && !stored.isEmpty()) {
            ownedFields.put(theirs.getKey(), true);
        } else if (stored.isObject()) {
            ObjectNode lists = branch(MissingNode.getInstance(), List.of(theirs.getValue()), stored);
            if (!lists.isEmpty()) {
                ownedFields.set(theirs.getKey(), lists);
            }
        }
    }

    private static JsonNode outline(JsonNode value) {
        if (value.isObject()) {
            ObjectNode outline = Json.object();
            value.forEachEntry((name, field) -> outline.set(name, outline(field)));
            return outline;
        }
        return value.isArray() ? Json.array().addAll(Json.list(value, OwnedFieldSet::outline)) : BooleanNode.TRUE;
    }
}
