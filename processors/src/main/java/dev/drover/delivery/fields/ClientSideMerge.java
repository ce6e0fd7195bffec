package dev.drover.delivery.fields;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.fields.FieldSets;
import dev.drover.delivery.rules.UpdateMethod;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Builds a JSON patch that does what server-side apply would do, for the updates that an API server gets wrong or
 * refuses; {@link UpdateMethod} lists them. The patch sets the rendered fields, and removes those that only Drover
 * owned and the render lacks. It also rewrites {@code managedFields}, so that Drover owns exactly the rendered fields.
 *
 * @param live the object as it was just read
 * @param conflicting JSON pointers to further fields to remove
 * @param isBusy whether the patch tests the parts that it replaces instead of the resource version, so that a change of
 *     status does not fail it
 */
public record ClientSideMerge(CanonicalJson live, List<String> conflicting, boolean isBusy) {
    private static final JsonPointer METADATA = JsonPointer.compile("/metadata");

    /** These maps merge key by key, although {@code managedFields} records an empty one as if it were atomic. */
    private static final Set<String> NEVER_ATOMIC =
            Set.of("f:metadata", "f:labels", "f:annotations", "f:resources", "f:securityContext");

    /** The operations that turn the live object into the copy. They fail if it has changed since it was read. */
    public ArrayNode operations(ObjectNode render) {
        ObjectNode before = live.tree();
        ObjectNode after = merged(render, before);
        List<JsonPointer> parts = new ArrayList<>();
        Stream.of("uid", "labels", "annotations").map(METADATA::appendProperty).forEach(parts::add);
        Stream.of(before, after)
                .flatMap(ObjectNode::propertyStream)
                .map(Map.Entry::getKey)
                .filter(field -> !field.equals("metadata") && !after.path(field).equals(before.path(field)))
                .distinct()
                .sorted()
                .map(JsonPointer.empty()::appendProperty)
                .forEach(parts::add);
        ArrayNode operations = Json.array();
        if (isBusy) {
            parts.stream()
                    .filter(part -> !before.at(part).isMissingNode())
                    .forEach(part -> operations.add(operation("test", part, before)));
        } else {
            parts.add(METADATA.appendProperty("resourceVersion"));
        }
        parts.add(METADATA.appendProperty("managedFields"));
        parts.forEach(
                part -> operations.add(operation(after.at(part).isMissingNode() ? "remove" : "add", part, after)));
        return operations;
    }

    private static ObjectNode operation(String name, JsonPointer part, JsonNode object) {
        ObjectNode operation = Json.object().put("op", name).put("path", part.toString());
        return object.at(part).isMissingNode() ? operation : operation.set("value", object.at(part));
    }

    public ObjectNode merged(ObjectNode render, ObjectNode before) {
        FieldOwners owners = FieldOwners.of(before);
        ObjectNode after = mergeMap(render, before, owners);
        if (ObjectKey.of(render).is(Kind.POD) && PodUpdateMerge.isPossible(render, before)) {
            after.set("spec", PodUpdateMerge.spec(after.path("spec"), before.path("spec")));
        }
        conflicting.forEach(pointer -> Json.remove(after, JsonPointer.compile(pointer)));

        ObjectNode claimed = render.deepCopy().remove(List.of("apiVersion", "kind"));
        Json.remove(claimed, "/metadata", "name", "namespace");
        ArrayNode entries = after.withArray("/metadata/managedFields").removeIf(ManagedFields::isDrovers);
        entries.insert(
                0, ManagedFields.droversApply(render.path("apiVersion").asText(), fieldSet("", claimed, owners)));
        return after;
    }

    private static JsonNode merge(String step, JsonNode render, JsonNode live, FieldOwners owners) {
        if (render.isObject() && live instanceof ObjectNode map && !isAtomic(step, owners)) {
            return mergeMap(render, map, owners);
        }
        Optional<ListKeys> keys = render.isArray() && live.isArray() ? ListKeys.of(owners) : Optional.empty();
        return keys.isPresent() ? mergeList(render, live, keys.get(), owners) : render;
    }

    private static boolean isAtomic(String step, FieldOwners owners) {
        return owners.isOwnedWhole() && !NEVER_ATOMIC.contains(step);
    }

    private static ObjectNode mergeMap(JsonNode render, ObjectNode live, FieldOwners owners) {
        ObjectNode merged = Json.object();
        live.forEachEntry((name, value) -> {
            if (!render.has(name)) {
                merged.set(name, withoutDrovers(value, owners.at("f:" + name)));
            }
        });
        render.forEachEntry(
                (name, value) -> merged.set(name, merge("f:" + name, value, live.path(name), owners.at("f:" + name))));
        return merged.removeIf(JsonNode::isMissingNode);
    }

    /** A live value that the render lacks, without the parts that only Drover owns. */
    private static JsonNode withoutDrovers(JsonNode live, FieldOwners owners) {
        if (owners.drover().isMissingNode()) {
            return !owners.isOwned() && holdsOnlyEmptyLists(live) ? MissingNode.getInstance() : live.deepCopy();
        }
        if (owners.others().isEmpty()) {
            return MissingNode.getInstance();
        }
        return owners.drover().isEmpty() || !live.isContainerNode()
                ? live.deepCopy()
                : merge("", live.isArray() ? Json.array() : Json.object(), live, owners);
    }

    /** See {@link OwnedFieldSet#UNOWNED_EMPTY_LIST}. If such a list is a default, the API server fills it in again. */
    private static boolean holdsOnlyEmptyLists(JsonNode value) {
        return value.isEmpty()
                ? value.isArray()
                : value.isObject() && value.valueStream().allMatch(ClientSideMerge::holdsOnlyEmptyLists);
    }

    /** The rendered items keep the render's order. Another manager's item stays behind the item that it follows now. */
    private static JsonNode mergeList(JsonNode render, JsonNode live, ListKeys keys, FieldOwners owners) {
        Map<String, List<JsonNode>> wanted = keys.group(render);
        Map<String, List<JsonNode>> held = keys.group(live);
        Map<String, List<JsonNode>> followers = new HashMap<>();
        String last = "";
        for (JsonNode item : live) {
            String step = keys.stepOf(item);
            if (wanted.containsKey(step)) {
                last = step;
            } else if (owners.at(step).drover().isMissingNode()
                    || owners.at(step).isOwnedByOthers()) {
                followers.computeIfAbsent(last, same -> new ArrayList<>()).add(item);
            }
        }
        ArrayNode merged = Json.array().addAll(followers.getOrDefault("", List.of()));
        Map<String, Integer> placed = new HashMap<>();
        for (JsonNode item : render) {
            String step = keys.stepOf(item);
            List<JsonNode> namesakes = held.getOrDefault(step, List.of());
            int repeats = wanted.getOrDefault(step, List.of()).size();
            boolean isUnique = repeats == 1 && namesakes.size() == 1;
            merged.add(isUnique ? merge(step, item, namesakes.get(0), owners.at(step)) : item);
            if (placed.merge(step, 1, Integer::sum) == repeats) {
                merged.addAll(followers.getOrDefault(step, List.of()));
            }
        }
        return merged;
    }

    /** The field set of a value. An API server records the items that repeat a key as one atomic item. */
    private static ObjectNode fieldSet(String step, JsonNode value, FieldOwners owners) {
        ObjectNode set = Json.object();
        if (value.isObject() && !isAtomic(step, owners)) {
            value.forEachEntry(
                    (name, field) -> set.set("f:" + name, fieldSet("f:" + name, field, owners.at("f:" + name))));
        } else if (value.isArray()) {
            ListKeys.of(owners).map(keys -> keys.group(value)).orElse(Map.of()).forEach((key, items) -> {
                // An item that repeated its key before this update looks atomic, and is not, so its owners are ignored.
                FieldOwners ofItem = owners.at(key).isOwnedWhole() ? owners.at("") : owners.at(key);
                ObjectNode parts = items.size() == 1 ? fieldSet(key, items.get(0), ofItem) : Json.object();
                set.set(key, parts.isEmpty() ? parts : parts.set(FieldSets.SELF, Json.object()));
            });
        }
        return set;
    }

    /**
     * The merge keys by which an API server identifies the items of one list, as learnt from {@code managedFields}.
     *
     * @param example the keys of one item; a missing node if items are identified by their whole value
     */
    private record ListKeys(JsonNode example) {
        /** The only merge key of a built-in list that has a default. */
        private static final Map<String, JsonNode> DEFAULTS = Map.of("protocol", TextNode.valueOf("TCP"));

        /** Returns empty for an atomic list. */
        static Optional<ListKeys> of(FieldOwners list) {
            return list.steps()
                    .findFirst()
                    .map(step -> step.startsWith("k:") ? Json.parse(step.substring(2)) : MissingNode.getInstance())
                    .map(ListKeys::new);
        }

        String stepOf(JsonNode item) {
            if (example.isMissingNode()) {
                return "v:" + Json.write(item);
            }
            ObjectNode keys = Json.object();
            example.fieldNames()
                    .forEachRemaining(key -> keys.set(key, item.has(key) ? item.get(key) : DEFAULTS.get(key)));
            return "k:" + Json.write(keys.removeNulls());
        }

        Map<String, List<JsonNode>> group(JsonNode list) {
            return list.valueStream().collect(Collectors.groupingBy(this::stepOf));
        }
    }
}
