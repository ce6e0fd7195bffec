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
 * Makes an update keep the live values of the fields that a policy lists in {@code edgeOwned}. Omitting those fields is
 * not enough: an API server resets a field that only Drover owned, and replaces an atomic list whole. So the copy is
 * read first, and each such field is sent back with its live value, with the resource version as a precondition.
 */
public final class EdgeOwnedMerge {
    /** The owners of a value, and whether the value is inside an atomic list or map, which is replaced as a whole. */
    private record Owners(FieldOwners sets, boolean isInAtom) {
        Owners of(String step) {
            return new Owners(sets.at(step), isInAtom || sets.isOwnedWhole());
        }
    }

    private EdgeOwnedMerge() {}

    /** The desired state with the live object's values in the edge-owned fields. */
    public static DesiredState.Put of(DesiredState.Put put, ObjectNode live) {
        return put.options().edgeOwned().isEmpty() ? put : put.with(CanonicalJson.of(merge(put, live)));
    }

    private static ObjectNode merge(DesiredState.Put put, ObjectNode live) {
        Owners owners = new Owners(FieldOwners.of(live), false);
        ObjectNode body = put.body().tree();
        for (String pointer : put.options().edgeOwned()) {
            merge(body, live, EdgeOwnedFields.steps(pointer), owners);
        }
        // A policy may leave all labels or annotations to the edge, but Drover's own stay Drover's.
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

    /** The value to send in place of a rendered value. The rendered value may be missing, and is modified in place. */
    private static JsonNode merge(JsonNode rendered, JsonNode live, List<String> steps, Owners owners) {
        if (steps.isEmpty()) {
            // An empty list may have no owner, and would then be removed.
            boolean isEmptyList = live.isArray() && live.isEmpty();
            return owners.isInAtom() || isEmptyList || !owners.sets().drover().isMissingNode()
                    ? live.deepCopy()
                    : MissingNode.getInstance();
        }
        String step = steps.get(0);
        List<String> rest = steps.subList(1, steps.size());
        if (live.isObject() && (rendered.isObject() || rendered.isMissingNode())) {
            ObjectNode map = rendered instanceof ObjectNode existing ? existing : Json.object();
            map.set(step, merge(map.path(step), live.path(step), rest, owners.of("f:" + step)));
            map.removeIf(JsonNode::isMissingNode);
            return map.isEmpty() && rendered.isMissingNode() ? rendered : map;
        }
        if (live.isArray() && rendered instanceof ArrayNode list) {
            for (int index = 0; index < list.size(); index++) {
                if (EdgeOwnedFields.matchesIndex(step, index)) {
                    mergeItem(list, index, live, rest, owners);
                }
            }
        }
        return rendered; // A field that the edge lacks is being created, so it gets the hub's value.
    }

    private static void mergeItem(ArrayNode list, int index, JsonNode live, List<String> rest, Owners owners) {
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
            JsonNode item = list.path(index);
            list.set(index, rest.isEmpty() ? counterpart.deepCopy() : merge(item, counterpart, rest, owners.of(key)));
        }
    }

    /** The items of an atomic list have no merge key. They are paired by name if that is unique, else by position. */
    private static JsonNode counterpartInAtom(ArrayNode list, int index, JsonNode live) {
        JsonNode name = list.path(index).path("name");
        Predicate<JsonNode> isNamesake = item -> item.path("name").equals(name);
        return name.isTextual() && list.valueStream().filter(isNamesake).count() == 1
                ? live.valueStream().filter(isNamesake).findFirst().orElse(MissingNode.getInstance())
                : live.path(index);
    }
}
