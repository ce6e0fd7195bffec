package dev.drover.status.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.report.rules.Conditions;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The part of a CRD's schema that constrains a status: required fields, defaults, and the form of conditions. */
public record StatusSchema(CanonicalJson schema) {
    public static final StatusSchema NONE = new StatusSchema(CanonicalJson.EMPTY);

    private static final String FREE_FORM = "x-kubernetes-preserve-unknown-fields";
    private static final Set<String> CONDITION_FIELDS = Set.of("type", "status", "reason", "message", Conditions.SINCE);

    public static StatusSchema of(JsonNode definition, String version) {
        for (JsonNode each : definition.at("/spec/versions")) {
            if (each.path("name").asText().equals(version)) {
                return new StatusSchema(CanonicalJson.of(outline(statusOf(each))));
            }
        }
        return NONE;
    }

    /** An object that is free-form as a whole has a free-form status, if the version has a status subresource. */
    private static JsonNode statusOf(JsonNode version) {
        JsonNode root = version.at("/schema/openAPIV3Schema");
        JsonNode status = root.at("/properties/status");
        boolean isImplied = status.isMissingNode()
                && root.path(FREE_FORM).asBoolean()
                && version.path("subresources").has("status");
        return isImplied ? Json.object().put(FREE_FORM, true) : status;
    }

    private static ObjectNode outline(JsonNode schema) {
        ObjectNode outline = Json.object();
        if (schema instanceof ObjectNode full) {
            outline.<ObjectNode>setAll(full).retain("type", "required", "default", "enum", FREE_FORM);
        }
        if (schema.has("items")) {
            outline.set("items", outline(schema.path("items")));
        }
        JsonNode fields = schema.path("properties");
        fields.forEachEntry(
                (name, part) -> outline.withObjectProperty("properties").set(name, outline(part)));
        return outline;
    }

    boolean declaresInteger(String field) {
        JsonNode type = schema.tree().path("properties").path(field).path("type");
        return type.asText().equals("integer");
    }

    /** Whether the hub would store a condition of this type, with the usual fields or some of them. */
    boolean acceptsCondition(String type) {
        JsonNode status = schema.tree();
        JsonNode conditions = status.at("/properties/conditions");
        if (conditions.isMissingNode()) {
            return status.path(FREE_FORM).asBoolean();
        }
        JsonNode item = conditions.path("items");
        JsonNode types = item.at("/properties/type/enum");
        JsonNode fields = item.path("properties");
        return (item.path(FREE_FORM).asBoolean() || (fields.has("type") && fields.has("status")))
                && (types.isMissingNode() || Json.strings(types).contains(type))
                && CONDITION_FIELDS.containsAll(Json.strings(item.path("required")));
    }

    /** Takes out the fields of a condition that the hub would not store. */
    ObjectNode pruneCondition(ObjectNode condition) {
        JsonNode item = schema.tree().at("/properties/conditions/items");
        Stream<String> declared = CONDITION_FIELDS.stream().filter(item.path("properties")::has);
        boolean isFreeForm = item.isMissingNode() || item.path(FREE_FORM).asBoolean();
        return isFreeForm ? condition : condition.retain(declared.toList());
    }

    /** Adds the required fields, from an edge's status or else as zeros, and the defaults that the hub would add. */
    void complete(ObjectNode status, JsonNode ofEdge) {
        if (!status.isEmpty() || !ofEdge.isEmpty()) {
            complete(status, ofEdge, schema.tree());
        }
    }

    private static void complete(ObjectNode value, JsonNode ofEdge, JsonNode schema) {
        List<String> required = Json.strings(schema.path("required"));
        schema.path("properties").forEachEntry((name, part) -> {
            if ((part.has("default") || required.contains(name)) && !value.has(name)) {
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
