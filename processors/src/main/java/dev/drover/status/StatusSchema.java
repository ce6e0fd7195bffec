package dev.drover.status;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Document;
import dev.drover.model.Json;

/** What a CRD demands of a status: the fields that it requires, and those that it gives a default. */
public record StatusSchema(Document schema) {
    public static final StatusSchema NONE = new StatusSchema(Document.EMPTY);

    public static StatusSchema of(JsonNode definition, String version) {
        return definition
                .at("/spec/versions")
                .valueStream()
                .filter(each -> each.path("name").asText().equals(version))
                .map(each ->
                        new StatusSchema(Document.of(outline(each.at("/schema/openAPIV3Schema/properties/status")))))
                .findFirst()
                .orElse(NONE);
    }

    private static ObjectNode outline(JsonNode schema) {
        ObjectNode outline = Json.object();
        if (schema instanceof ObjectNode full) {
            outline.<ObjectNode>setAll(full).retain("type", "required", "default");
        }
        schema.path("properties")
                .properties()
                .forEach(field ->
                        outline.withObjectProperty("properties").set(field.getKey(), outline(field.getValue())));
        return outline;
    }

    /** Adds what the hub would miss, from an edge's status or else as zeros; and what it would add by itself. */
    void complete(ObjectNode status, JsonNode ofEdge) {
        if (!status.isEmpty() || !ofEdge.isEmpty()) {
            complete(status, ofEdge, schema.tree());
        }
    }

    private static void complete(ObjectNode value, JsonNode ofEdge, JsonNode schema) {
        schema.path("properties").properties().forEach(field -> {
            String name = field.getKey();
            JsonNode part = field.getValue();
            boolean isDemanded =
                    part.has("default") || Json.strings(schema.path("required")).contains(name);
            if (isDemanded && !value.has(name)) {
                value.set(name, ofEdge.has(name) ? ofEdge.path(name).deepCopy() : zero(part));
            }
            if (value.path(name) instanceof ObjectNode child) {
                complete(child, ofEdge.path(name), part);
            }
        });
    }

    private static JsonNode zero(JsonNode schema) {
        if (schema.has("default")) {
            return schema.path("default");
        }
        return switch (schema.path("type").asText()) {
            case "object" -> Json.object();
            case "array" -> Json.array();
            case "string" -> JsonNodeFactory.instance.textNode("");
            case "boolean" -> JsonNodeFactory.instance.booleanNode(false);
            default -> JsonNodeFactory.instance.numberNode(0);
        };
    }
}
