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
 * The merge keys by which an API server identifies the items of one list, as learnt from {@code managedFields}.
 *
 * @param example the keys of one item; a missing node if items are identified by their whole value
 */
record ListKeys(JsonNode example) {
    /** The only merge key of a built-in list that has a default. */
    private static final Map<String, JsonNode> DEFAULTS = Map.of("protocol", TextNode.valueOf("TCP"));

    /** Returns empty for an atomic list. */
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
