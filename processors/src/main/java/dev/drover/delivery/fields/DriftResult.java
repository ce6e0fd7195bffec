package dev.drover.delivery.fields;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.fields.EdgeOwnedFields;
import dev.drover.core.fields.FieldSets;
import dev.drover.core.fields.NewerDefaults;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * How a copy on an edge compares with its render. Values are not compared, because edges default and mutate them.
 *
 * @param hasDrifted whether someone has taken or removed a field that the render sets
 * @param empties whether the render empties a map or list that Drover has filled, or drops an empty list without an
 *     owner. An apply would do neither
 * @param brokenLists the lists that lack an item of the render, each as its steps in a {@code managedFields} set
 * @param brokenMaps the maps that lack a field of the render, likewise
 * @param dropped the fields that the edge accepted and does not store
 */
public record DriftResult(
        boolean hasDrifted,
        boolean empties,
        Set<List<String>> brokenLists,
        Set<List<String>> brokenMaps,
        List<String> dropped) {

    public static DriftResult of(DesiredState.Put put, CanonicalJson footprint) {
        ObjectNode body = put.body().tree();
        Kind kind = ObjectKey.of(body).kind();
        ObjectNode render = EdgeOwnedFields.without(body, put.terms().edgeOwned());
        render.remove(List.of("apiVersion", "kind")); // The identity has no manager.
        Json.remove(render, "/metadata", "name", "namespace");
        if (kind.equals(Kind.SIGNING_REQUEST)) {
            render.remove("spec"); // It cannot change, and a server records no manager for it.
        }

        Walk walk = new Walk(put.isVerbatim());
        walk.owned(render, footprint.tree(), "");
        List<String> dropped = walk.dropped;
        if (!dropped.isEmpty()) {
            NewerDefaults.removeGated(kind, render);
            Walk withoutDefaults = new Walk(put.isVerbatim());
            withoutDefaults.owned(render, footprint.tree(), "");
            dropped = withoutDefaults.dropped;
        }
        return new DriftResult(
                walk.hasDrifted,
                walk.empties,
                Set.copyOf(walk.brokenLists),
                Set.copyOf(walk.brokenMaps),
                List.copyOf(dropped));
    }

    private static final class Walk {
        private final boolean zerosCount;
        private final List<String> steps = new ArrayList<>();
        private final Set<List<String>> brokenLists = new HashSet<>();
        private final Set<List<String>> brokenMaps = new HashSet<>();
        private final List<String> dropped = new ArrayList<>();
        private boolean hasDrifted;
        private boolean empties;

        Walk(boolean zerosCount) {
            this.zerosCount = zerosCount;
        }

        void owned(JsonNode value, JsonNode footprint, String path) {
            if (footprint.equals(BooleanNode.TRUE)) {
                hasDrifted |= !value.isNull();
            } else if (Json.isHollow(value)) {
                // An empty map can mean much, as a selector does, and a server always records who set one.
                hasDrifted |= value.isObject() && footprint.isMissingNode();
                boolean isStoredAsNull = footprint.path(0).isBoolean();
                hasDrifted |= value.isContainerNode() && isStoredAsNull;
                empties |= value.isContainerNode() && footprint.isObject() && !footprint.isEmpty();
            } else if (footprint.isBoolean()) {
                stored(value, MissingNode.getInstance(), path);
            } else if (footprint.isArray()) {
                JsonNode outline = footprint.path(0);
                // A map from which someone removed every key of Drover's reads as one that Drover owns whole.
                if (value.isObject() && value.propertyStream().noneMatch(field -> outline.has(field.getKey()))) {
                    hasDrifted |= !isEmpty(value);
                } else {
                    stored(value, outline, path);
                }
            } else if (value.isObject()) {
                empties |= footprint
                        .propertyStream()
                        .anyMatch(field -> isUnownedEmptyList(field.getValue())
                                && !value.has(field.getKey().substring(2)));
                value.properties()
                        .forEach(field -> descend(
                                "f:" + field.getKey(), field.getValue(), footprint, path + "." + field.getKey()));
            } else if (value.isArray()) {
                ownedItems(value, footprint, path);
            } else {
                hasDrifted = true;
            }
        }

        /** Whether a footprint is that of such a list, or of maps that hold nothing else. */
        private static boolean isUnownedEmptyList(JsonNode footprint) {
            return footprint.equals(OwnedFieldSet.UNOWNED_EMPTY_LIST)
                    || (footprint.isObject()
                            && !footprint.isEmpty()
                            && footprint.valueStream().allMatch(Walk::isUnownedEmptyList));
        }

        private void ownedItems(JsonNode list, JsonNode footprint, String path) {
            Set<String> matched = new HashSet<>();
            for (Map.Entry<String, JsonNode> item : footprint.properties()) {
                int index = FieldSets.indexOf(list, item.getKey());
                if (index >= 0) {
                    matched.add(item.getKey());
                    descend(item.getKey(), list.path(index), footprint, path + "[" + index + "]");
                }
            }
            // Items that repeat a key share one step.
            if (matched.size() < list.size()
                    && !list.valueStream()
                            .allMatch(item -> matched.stream().anyMatch(step -> FieldSets.names(step, item)))) {
                hasDrifted = true;
                brokenLists.add(List.copyOf(steps));
            }
        }

        private void descend(String step, JsonNode value, JsonNode footprint, String path) {
            if (footprint.isObject() && !footprint.has(step) && !Json.isHollow(value)) {
                brokenMaps.add(List.copyOf(steps));
            }
            steps.add(step);
            owned(value, footprint.path(step), path);
            steps.remove(steps.size() - 1);
        }

        private void stored(JsonNode value, JsonNode outline, String path) {
            if (outline.isMissingNode()) {
                if (!isEmpty(value)) {
                    dropped.add(path.substring(1));
                }
            } else if (value.isObject()) {
                value.properties()
                        .forEach(field ->
                                stored(field.getValue(), outline.path(field.getKey()), path + "." + field.getKey()));
            } else if (value.isArray() && value.size() >= outline.size()) {
                // Where the edge has added items, there is no telling which are Drover's.
                for (int index = 0; index < value.size(); index++) {
                    stored(value.path(index), outline.path(index), path + "[" + index + "]");
                }
            }
        }

        /** A server leaves out a zero that is its default. A zero that the hub's server kept is not one. */
        private boolean isEmpty(JsonNode value) {
            if (value.isContainerNode()) {
                return value.valueStream().allMatch(this::isEmpty);
            }
            if (value.isNull() || value.isTextual()) {
                return value.asText("").isEmpty();
            }
            return !zerosCount && value.asDouble() == 0;
        }
    }
}
