package dev.drover.forecast;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.drover.model.Kind;

/** How one field of a built-in kind is patched, as the server's OpenAPI document says. */
record PatchSchema(JsonNode schemas, JsonNode field) {
    /** A custom kind's, whose lists are all replaced whole. */
    static final PatchSchema NONE = new PatchSchema(MissingNode.getInstance(), MissingNode.getInstance());

    /** That of a whole object, from the document of its group and version. */
    static PatchSchema of(JsonNode openApi, Kind kind) {
        JsonNode schemas = openApi.at("/components/schemas");
        return schemas.valueStream()
                .filter(schema -> schema.path("x-kubernetes-group-version-kind")
                        .valueStream()
                        .anyMatch(type -> kind.equals(new Kind(
                                type.path("group").asText(), type.path("kind").asText()))))
                .findFirst()
                .map(schema -> new PatchSchema(schemas, schema))
                .orElse(NONE);
    }

    PatchSchema child(String name) {
        return new PatchSchema(schemas, type().path("properties").path(name));
    }

    PatchSchema item() {
        return new PatchSchema(schemas, type().path("items"));
    }

    /** The field by which a list's items are matched. Empty for a list that is replaced whole. */
    String mergeKey() {
        return field.path("x-kubernetes-patch-merge-key").asText();
    }

    /** Whether it is a union, such as a volume, from which the fields that the manifest lacks are cleared. */
    boolean retainsKeys() {
        return field.path("x-kubernetes-patch-strategy").asText().contains("retainKeys");
    }

    private JsonNode type() {
        String reference = field.at("/allOf/0/$ref").asText(field.path("$ref").asText());
        return reference.isEmpty() ? field : schemas.path(reference.substring(reference.lastIndexOf('/') + 1));
    }
}
