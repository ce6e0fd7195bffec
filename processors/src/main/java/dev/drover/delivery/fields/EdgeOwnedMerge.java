package dev.drover.delivery.fields;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.core.Ownership;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.fields.EdgeOwnedFields;
import dev.drover.core.fields.FieldSets;
import java.util.List;
import java.util.function.Predicate;

/**
 * Makes an update leave the edge's own fields as they are. Leaving them out is not enough: a server resets a field that
 * only Drover owned, and replaces an atomic list whole. So the copy is read first, and such a field is sent back with
 * the value that it has, on the condition that the copy has not changed since.
 */
public final class EdgeOwnedMerge {
    /** A value is in an atom if it is inside a list or map that is owned, and replaced, only as a whole. */
    private record Owners(FieldOwners sets, boolean isInAtom) {
        Owners of(String step) {
            return new Owners(sets.at(step), isInAtom || sets.isOwnedWhole());
        }
    }

    private EdgeOwnedMerge() {}

    /** The order whose body has the live object's values in the fields that are left to the edge. */
    public static DesiredState.Put of(DesiredState.Put put, ObjectNode live) {
        return put.terms().edgeOwned().isEmpty() ? put : put.with(CanonicalJson.of(blend(put, live)));
    }

    private static ObjectNode blend(DesiredState.Put put, ObjectNode live) {
        Owners owners = new Owners(FieldOwners.of(live), false);
        ObjectNode body = put.body().tree();
        for (String pointer : put.terms().edgeOwned()) {
            blend(body, live, EdgeOwnedFields.steps(pointer), owners);
        }
        // All labels or annotations may be the edge's, but the marks are not.
        JsonNode marked = put.body().tree();
        ObjectNode metadata = body.withObjectProperty("metadata");
        metadata.withObjectProperty("labels")
                .put(Ownership.HUB, Ownership.label(marked, Ownership.HUB))
                .remove(Ownership.RELEASED_BY);
        ObjectNode annotations = metadata.withObjectProperty("annotations");
        annotations.remove(Ownership.OMITTED);
        annotations.setAll(marked.withObject("/metadata/annotations").retain(Ownership.ANNOTATIONS));
        return body;
    }

    /** What to send in the place of a rendered value, which may be missing, and is changed in place. */
    private static JsonNode blend(JsonNode rendered, JsonNode live, List<String> steps, Owners owners) {
        if (steps.isEmpty()) {
            boolean isEmptyList = live.isArray() && live.isEmpty(); // It may have no owner, and would then be removed.
            return owners.isInAtom() || isEmptyList || !owners.sets().drover().isMissingNode()
                    ? live.deepCopy()
                    : MissingNode.getInstance();
        }
        String step = steps.get(0);
        List<String> rest = steps.subList(1, steps.size());
        if (live.isObject() && (rendered.isObject() || rendered.isMissingNode())) {
            ObjectNode map = rendered instanceof ObjectNode existing ? existing : Json.object();
            map.set(step, blend(map.path(step), live.path(step), rest, owners.of("f:" + step)));
            map.removeIf(JsonNode::isMissingNode);
            return map.isEmpty() && rendered.isMissingNode() ? rendered : map;
        }
        if (live.isArray() && rendered instanceof ArrayNode list) {
            for (int index = 0; index < list.size(); index++) {
                if (EdgeOwnedFields.names(step, index)) {
                    blendItem(list, index, live, rest, owners);
                }
            }
        }
        return rendered; // What the edge lacks is being created, and so gets the hub's values.
    }

    private static void blendItem(ArrayNode list, int index, JsonNode live, List<String> rest, Owners owners) {
        List<String> keys = owners.sets().steps().toList();
        String key = keys.stream()
                .filter(step -> FieldSets.indexOf(list, step) == index)
                .findFirst()
                .orElse("");
        JsonNode counterpart = key.isEmpty() ? MissingNode.getInstance() : FieldSets.child(live, key);
        if (keys.isEmpty()) {
            counterpart = counterpartInAtom(list, index, live);
        }
        if (!counterpart.isMissingNode()) {
            list.set(
                    index,
                    rest.isEmpty()
                            ? counterpart.deepCopy()
                            : blend(list.path(index), counterpart, rest, owners.of(key)));
        }
    }

    /** The server knows no key for these items, so they pair up by name where that is unique, and else by position. */
    private static JsonNode counterpartInAtom(ArrayNode list, int index, JsonNode live) {
        JsonNode name = list.path(index).path("name");
        Predicate<JsonNode> isNamesake = item -> item.path("name").equals(name);
        return name.isTextual() && list.valueStream().filter(isNamesake).count() == 1
                ? live.valueStream().filter(isNamesake).findFirst().orElse(MissingNode.getInstance())
                : live.path(index);
    }
}
