package dev.drover.delivery.fields;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.core.Ownership;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.fields.EdgeOwnedFields;
import dev.drover.core.fields.FieldSchema;
import java.util.ArrayList;
import java.util.List;

/**
 * The fields of one render that an edge's schema lacks. Under {@code unknownFields: Warn}, they are left out.
 *
 * @param schemaId changes whenever the edge's schema for the kind changes
 * @param pointers JSON pointers into the render
 */
public record UnknownFields(String schemaId, List<String> pointers) {
    public static final UnknownFields NONE = new UnknownFields("", List.of());

    public static UnknownFields of(DesiredState.Put put, FieldSchema schema, String schemaId) {
        List<String> pointers = new ArrayList<>();
        collect(put.body().tree(), schema, JsonPointer.empty(), put.isCustom(), pointers);
        return new UnknownFields(schemaId, List.copyOf(pointers));
    }

    private static void collect(
            JsonNode value, FieldSchema schema, JsonPointer at, boolean isCustom, List<String> found) {
        value.forEachEntry((name, field) -> {
            if (!schema.allows(name, isCustom)) {
                found.add(at.appendProperty(name).toString());
            } else if (field.isContainerNode()) {
                collect(field, schema.child(name), at.appendProperty(name), isCustom, found);
            }
        });
        for (int index = 0; value.isArray() && index < value.size(); index++) {
            collect(value.path(index), schema.item(), at.appendIndex(index), isCustom, found);
        }
    }

    /** The value of {@link Ownership#OMITTED} for a copy that is sent without these fields. Empty if there are none. */
    public String annotationValue() {
        return pointers.isEmpty() ? "" : new CanonicalJson(String.join("\n", pointers)).hash();
    }

    /** The desired state without these fields. Its hash stays that of the whole render. */
    public DesiredState.Put omitFrom(DesiredState.Put put) {
        if (pointers.isEmpty()) {
            return put;
        }
        ObjectNode body = put.body().tree();
        pointers.forEach(pointer -> Json.remove(body, JsonPointer.compile(pointer)));
        body.withObject("/metadata/annotations").put(Ownership.OMITTED, annotationValue());
        return put.with(CanonicalJson.of(body));
    }

    /** The fields as an API server names them, as in {@code spec.versions[0].selectableFields}. */
    public List<String> names() {
        return pointers.stream()
                .map(pointer ->
                        String.join(".", EdgeOwnedFields.steps(pointer)).replaceAll("\\.(\\d+)(?=\\.|$)", "[$1]"))
                .toList();
    }
}
