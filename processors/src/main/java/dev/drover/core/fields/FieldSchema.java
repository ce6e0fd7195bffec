package dev.drover.core.fields;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.drover.core.Kind;

/** One field of a kind, as a server's OpenAPI v3 document describes it. */
public record FieldSchema(JsonNode schemas, JsonNode field) {
    /** Allows anything, and has every list replaced whole. */
    public static final FieldSchema NONE = new FieldSchema(MissingNode.getInstance(), MissingNode.getInstance());

    /** That of a whole object, from the document of its group and version. */
    public static FieldSchema of(JsonNode openApi, Kind kind) {
        JsonNode schemas = openApi.at("/components/schemas");
        return schemas.valueStream()
                .filter(schema -> schema.path("x-kubernetes-group-version-kind")
                        .valueStream()
                        .anyMatch(type -> kind.equals(new Kind(
                                type.path("group").asText(), type.path("kind").asText()))))
                .findFirst()
                .map(schema -> new FieldSchema(schemas, schema))
                .orElse(NONE);
    }

    public FieldSchema child(String name) {
        JsonNode declared = type().path("properties").path(name);
        return new FieldSchema(schemas, declared.isMissingNode() ? type().path("additionalProperties") : declared);
    }

    /** Whether a map may have a key. Where it declares none, a built-in kind allows any, and a custom kind none. */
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

    /** Whether it is a union, such as a volume, from which the fields that the manifest lacks are cleared. */
    public boolean retainsKeys() {
        return field.path("x-kubernetes-patch-strategy").asText().contains("retainKeys");
    }

    private JsonNode type() {
        String reference = field.at("/allOf/0/$ref").asText(field.path("$ref").asText());
        return reference.isEmpty() ? field : schemas.path(reference.substring(reference.lastIndexOf('/') + 1));
    }
}
