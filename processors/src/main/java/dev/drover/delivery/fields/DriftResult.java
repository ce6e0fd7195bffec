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
 * Whether a copy has drifted from its render, judged by field ownership in {@code managedFields}. Values are not
 * compared, because edges default and mutate them.
 *
 * @param hasDrifted whether another manager has taken over or removed a field that the render sets
 * @param empties whether the render empties a map or list that Drover has filled, or drops an empty list that has no
 *     owner. A server-side apply would do neither
 * @param brokenLists the lists that lack a rendered item, each as its path in a {@code managedFields} set
 * @param brokenMaps the maps that lack a rendered field, as paths of the same form
 * @param dropped the fields that the edge accepted and does not store
 */
public record DriftResult(
        boolean hasDrifted,
        boolean empties,
        Set<List<String>> brokenLists,
        Set<List<String>> brokenMaps,
        List<String> dropped) {

    public static DriftResult of(DesiredState.Put put, CanonicalJson ownedFields) {
        ObjectNode body = put.body().tree();
        Kind kind = ObjectKey.of(body).kind();
        ObjectNode render = EdgeOwnedFields.without(body, put.options().edgeOwned());
        render.remove(List.of("apiVersion", "kind")); // An object's identity has no field manager.
        Json.remove(render, "/metadata", "name", "namespace");
        if (kind.equals(Kind.SIGNING_REQUEST)) {
            render.remove("spec"); // The spec is immutable, and an API server records no manager for it.
        }

        Comparison comparison = new Comparison(put.isVerbatim());
        comparison.owned(render, ownedFields.tree(), "");
        List<String> dropped = comparison.dropped;
        if (!dropped.isEmpty()) {
            NewerDefaults.removeGated(kind, render);
            Comparison withoutDefaults = new Comparison(put.isVerbatim());
            withoutDefaults.owned(render, ownedFields.tree(), "");
            dropped = withoutDefaults.dropped;
        }
        return new DriftResult(
                comparison.hasDrifted,
                comparison.empties,
                Set.copyOf(comparison.brokenLists),
                Set.copyOf(comparison.brokenMaps),
                List.copyOf(dropped));
    }

    private static final class Comparison {
        private final boolean zerosCount;
        private final List<String> steps = new ArrayList<>();
        private final Set<List<String>> brokenLists = new HashSet<>();
        private final Set<List<String>> brokenMaps = new HashSet<>();
        private final List<String> dropped = new ArrayList<>();
        private boolean hasDrifted;
        private boolean empties;

        Comparison(boolean zerosCount) {
            this.zerosCount = zerosCount;
        }

        void owned(JsonNode value, JsonNode ownedFields, String path) {
            if (ownedFields.equals(BooleanNode.TRUE)) {
                hasDrifted |= !value.isNull();
            } else if (Json.isEmpty(value)) {
                // An empty map can be significant, as an empty selector is, and an API server always records its owner.
                hasDrifted |= value.isObject() && ownedFields.isMissingNode();
                boolean isStoredAsNull = ownedFields.path(0).isBoolean();
                hasDrifted |= value.isContainerNode() && isStoredAsNull;
                empties |= value.isContainerNode() && ownedFields.isObject() && !ownedFields.isEmpty();
            } else if (ownedFields.isBoolean()) {
                stored(value, MissingNode.getInstance(), path);
            } else if (ownedFields.isArray()) {
                JsonNode outline = ownedFields.path(0);
                // If someone removed all of Drover's keys from a map, managedFields shows Drover as owning it whole.
                if (value.isObject() && value.propertyStream().noneMatch(field -> outline.has(field.getKey()))) {
                    hasDrifted |= !isEmpty(value);
                } else {
                    stored(value, outline, path);
                }
            } else if (value.isObject()) {
                empties |= ownedFields
                        .propertyStream()
                        .anyMatch(field -> isUnownedEmptyList(field.getValue())
                                && !value.has(field.getKey().substring(2)));
                value.forEachEntry((name, field) -> descend("f:" + name, field, ownedFields, path + "." + name));
            } else if (value.isArray()) {
                ownedItems(value, ownedFields, path);
            } else {
                hasDrifted = true;
            }
        }

        /** Whether a field set is that of an empty list without an owner, or of maps that hold only such lists. */
        private static boolean isUnownedEmptyList(JsonNode ownedFields) {
            return ownedFields.equals(OwnedFieldSet.UNOWNED_EMPTY_LIST)
                    || (ownedFields.isObject()
                            && !ownedFields.isEmpty()
                            && ownedFields.valueStream().allMatch(Comparison::isUnownedEmptyList));
        }

        private void ownedItems(JsonNode list, JsonNode ownedFields, String path) {
            Set<String> matched = new HashSet<>();
            for (Map.Entry<String, JsonNode> item : ownedFields.properties()) {
                int index = FieldSets.indexOf(list, item.getKey());
                if (index >= 0) {
                    matched.add(item.getKey());
                    descend(item.getKey(), list.path(index), ownedFields, path + "[" + index + "]");
                }
            }
            // List items that repeat a key share one entry in a field set.
            if (matched.size() < list.size()
                    && !list.valueStream()
                            .allMatch(item -> matched.stream().anyMatch(step -> FieldSets.matchesItem(step, item)))) {
                hasDrifted = true;
                brokenLists.add(List.copyOf(steps));
            }
        }

        private void descend(String step, JsonNode value, JsonNode ownedFields, String path) {
            if (ownedFields.isObject() && !ownedFields.has(step) && !Json.isEmpty(value)) {
                brokenMaps.add(List.copyOf(steps));
            }
            steps.add(step);
            owned(value, ownedFields.path(step), path);
            steps.remove(steps.size() - 1);
        }

        private void stored(JsonNode value, JsonNode outline, String path) {
            if (outline.isMissingNode()) {
                if (!isEmpty(value)) {
                    dropped.add(path.substring(1));
                }
            } else if (value.isObject()) {
                value.forEachEntry((name, field) -> stored(field, outline.path(name), path + "." + name));
            } else if (value.isArray() && value.size() >= outline.size()) {
                // If the edge has added items to an atomic list, Drover's own items cannot be told from them.
                for (int index = 0; index < value.size(); index++) {
                    stored(value.path(index), outline.path(index), path + "[" + index + "]");
                }
            }
        }

        /** An API server omits a zero value that is the default. A zero that the hub has kept is no default. */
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
