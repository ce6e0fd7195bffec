package dev.drover.dialect.drover;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.stream.Collectors;

/** Applies an override's RFC 7386 merge patch, except that two lists whose items all have a name merge by name. */
final class MergePatch {
    private MergePatch() {}

    static void apply(ObjectNode target, JsonNode patch) {
        for (Map.Entry<String, JsonNode> field : patch.properties()) {
            if (field.getValue().isNull()) {
                target.remove(field.getKey());
            } else {
                target.set(field.getKey(), merged(target.path(field.getKey()), field.getValue()));
            }
        }
    }

    private static JsonNode merged(JsonNode target, JsonNode patch) {
        if (patch.isObject()) {
            ObjectNode object = target instanceof ObjectNode existing ? existing : Json.object();
            apply(object, patch);
            return object;
        }
        if (!isNamed(patch)) {
            return patch;
        }
        ArrayNode list = isNamed(target) ? (ArrayNode) target : Json.array();
        // A name may repeat, as for two mounts of one volume. They pair up in order.
        Map<JsonNode, Deque<JsonNode>> unmatched = list.valueStream()
                .collect(Collectors.groupingBy(each -> each.path("name"), Collectors.toCollection(ArrayDeque::new)));
        for (JsonNode item : patch) {
            Deque<JsonNode> same = unmatched.get(item.path("name"));
            apply(same == null || same.isEmpty() ? list.addObject() : (ObjectNode) same.remove(), item);
        }
        return list;
    }

    /** An empty list does not count as named, so it clears the list that it patches. */
    private static boolean isNamed(JsonNode list) {
        return list.isArray()
                && !list.isEmpty()
                && list.valueStream().allMatch(item -> item.path("name").isTextual());
    }
}
