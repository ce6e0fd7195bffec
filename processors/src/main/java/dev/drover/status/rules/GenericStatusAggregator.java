package dev.drover.status.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Aggregates the status of a kind with no rules of its own: the fields that all edges agree on, and addresses. */
final class GenericStatusAggregator {
    private static final int MAX_ADDRESSES = 16;

    private GenericStatusAggregator() {}

    static ObjectNode aggregate(List<ParsedReport> targets) {
        List<ObjectNode> statuses = targets.stream().map(ParsedReport::status).toList();
        ObjectNode status = agreed(statuses);
        Json.remove(status, "/loadBalancer", "ingress");
        List<JsonNode> ingresses =
                statuses.stream().map(each -> each.at("/loadBalancer/ingress")).toList();
        if (!ingresses.isEmpty() && ingresses.stream().noneMatch(JsonNode::isEmpty)) {
            Map<String, JsonNode> addresses = new TreeMap<>();
            ingresses.forEach(ingress -> ingress.forEach(address -> addresses.put(Json.write(address), address)));
            ArrayNode merged = status.withObjectProperty("loadBalancer").putArray("ingress");
            addresses.values().stream().limit(MAX_ADDRESSES).forEach(merged::add);
        }
        return status;
    }

    private static ObjectNode agreed(List<? extends JsonNode> objects) {
        ObjectNode agreed = Json.object();
        objects.stream().limit(1).flatMap(JsonNode::propertyStream).forEach(field -> {
            List<JsonNode> values =
                    objects.stream().map(each -> each.path(field.getKey())).toList();
            if (values.stream().allMatch(field.getValue()::equals)) {
                agreed.set(field.getKey(), field.getValue().deepCopy());
            } else if (values.stream().allMatch(JsonNode::isObject)) {
                ObjectNode common = agreed(values);
                if (!common.isEmpty()) {
                    agreed.set(field.getKey(), common);
                }
            }
        });
        return agreed;
    }
}
