package dev.drover.delivery.fields;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.drover.core.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * How a server tells the items of one list apart, as learnt from a step that {@code managedFields} has for an item.
 *
 * @param example the keys of that item; a missing node if items are told apart by their whole value
 */
record ListKeys(JsonNode example) {
    /** The one key of a built-in list that has a default. */
    private static final Map<String, JsonNode> DEFAULTS = Map.of("protocol", TextNode.valueOf("TCP"));

    /** Empty for a list that is replaced whole. */
    static Optional<ListKeys> of(FieldOwners list) {
        return list.steps()
                .findFirst()
                .map(step -> new ListKeys(
                        step.startsWith("k:") ? Json.parse(step.substring(2)) : MissingNode.getInstance()));
    }

    String stepOf(JsonNode item) {
        if (example.isMissingNode()) {
            return "v:" + Json.write(item);
        }
        ObjectNode keys = Json.object();
        example.fieldNames().forEachRemaining(key -> keys.set(key, item.has(key) ? item.get(key) : DEFAULTS.get(key)));
        return "k:" + Json.write(keys.removeNulls());
    }

    Map<String, List<JsonNode>> group(JsonNode list) {
        return list.valueStream().collect(Collectors.groupingBy(this::stepOf));
    }
}
