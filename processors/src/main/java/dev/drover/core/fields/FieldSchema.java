package dev.drover.core.fields;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import java.util.function.Function;

/** The schema of one field of a kind, from an API server's OpenAPI v3 document. */
public record FieldSchema(JsonNode schemas, JsonNode field) {
    /** Allows anything, and has every list replaced whole. */
    public static final FieldSchema NONE = new FieldSchema(MissingNode.getInstance(), MissingNode.getInstance());

    /** The schema of a whole object, from the document of its group and version. */
    public static FieldSchema of(JsonNode openApi, Kind kind) {
        JsonNode schemas = openApi.at("/components/schemas");
        Function<JsonNode, Kind> kindOf = type -> new Kind(Json.text(type, "group"), Json.text(type, "kind"));
        for (JsonNode schema : schemas) {
            if (Json.list(schema.path("x-kubernetes-group-version-kind"), kindOf)
                    .contains(kind)) {
                return new FieldSchema(schemas, schema);
            }
        }
        return NONE;
    }

    public FieldSchema child(String name) {
        JsonNode declared = type().path("properties").path(name);
        return new FieldSchema(schemas, declared.isMissingNode() ? type().path("additionalProperties") : declared);
    }

    /** Whether a map may have a key. If no key is declared, a built-in kind allows any, and a custom kind none. */
    public boolean allows(String name, boolean isCustom) {
        JsonNode type = type();
        boolean isOpen = !type.path("type").asText().equals("object")
                || type.has("additionalProperties")
                || type.path("x-kubernetes-preserve-unknown-fields").asBoolean()
                || (!isCustom && !type.has("properties"));
        return isOpen || type.path("properties").has(name);
    }

    public FieldSchema item() {
        return new FieldSchema(schemas, type().path("items"));
    }

    /** The field by which a list's items are matched. Empty for a list that is replaced whole. */
    public String mergeKey() {
        return field.path("x-kubernetes-patch-merge-key").asText();
    }

    /** Whether the field is a union, such as a volume, in which a patch clears the keys that the manifest lacks. */
    public boolean retainsKeys() {
        return field.path("x-kubernetes-patch-strategy").asText().contains("retainKeys");
    }

    private JsonNode type() {
        String reference = field.at("/allOf/0/$ref").asText(field.path("$ref").asText());
        return reference.isEmpty() ? field : schemas.path(reference.substring(reference.lastIndexOf('/') + 1));
    }
}
