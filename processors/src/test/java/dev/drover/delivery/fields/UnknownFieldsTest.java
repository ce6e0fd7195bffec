package dev.drover.delivery.fields;

import static dev.drover.Fixtures.object;
import static dev.drover.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.Fixtures;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Ownership;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.fields.FieldSchema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnknownFieldsTest {
    private static final String ID = "Gadget.example.com/shop/lamp";
    private static final JsonNode OPEN_API = yaml("""
            components:
              schemas:
                Part: {type: object, properties: {id: {type: string}}}
                Gadget:
                  x-kubernetes-group-version-kind: [{group: example.com, kind: Gadget}]
                  type: object
                  properties:
                    apiVersion: {type: string}
                    kind: {type: string}
                    metadata: {type: object, x-kubernetes-preserve-unknown-fields: true}
                    spec:
                      type: object
                      properties:
                        parts: {type: array, items: {allOf: [{$ref: '#/components/schemas/Part'}]}}
                        byName: {type: object, additionalProperties: {$ref: '#/components/schemas/Part'}}
                        free: {type: object, x-kubernetes-preserve-unknown-fields: true}
                        bare: {type: object}
            """);

    private static DesiredState.Put put(String spec, boolean isCustom) {
        return new DesiredState.Put(
                CanonicalJson.of(object(ID, "spec: " + spec)),
                "h",
                Fixtures.REFUSE,
                Fixtures.ORIGIN,
                "v1",
                isCustom,
                true);
    }

    private static UnknownFields unknown(DesiredState.Put put) {
        return UnknownFields.of(put, FieldSchema.of(OPEN_API, Fixtures.key(ID).kind()), "s");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {parts: [{id: a}]}                   | true  | ''
            {shade: {deep: 1}}                   | true  | spec.shade
            {parts: [{id: a}, {id: b, size: 1}]} | true  | spec.parts[1].size
            {byName: {any: {id: a, size: 1}}}    | true  | spec.byName.any.size
            {free: {any: {thing: [{x: 1}]}}}     | true  | ''
            {bare: {any: 1}}                     | true  | spec.bare.any
            {bare: {any: 1}}                     | false | ''
            """)
    void theyAreTheFieldsThatTheSchemaDoesNotAllow(String spec, boolean isCustom, String names) {
        assertThat(String.join(",", unknown(put(spec, isCustom)).names())).isEqualTo(names);
    }

    @Test
    void theCopyGoesWithoutThemAndRecordsThat() {
        DesiredState.Put whole = put("{a/b: 1, parts: [{id: a, size: 1}]}", true);
        DesiredState.Put sent = unknown(whole).omitFrom(whole);

        assertThat(sent.body().tree().path("spec")).isEqualTo(yaml("parts: [{id: a}]"));
        assertThat(sent.hash()).isEqualTo(whole.hash());
        assertThat(Ownership.annotation(sent.body().tree(), Ownership.OMITTED))
                .isNotEmpty()
                .isNotEqualTo(unknown(put("{a/b: 1}", true)).annotationValue());
    }
}
