package dev.drover.preview;

import static dev.drover.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Kind;
import dev.drover.core.fields.FieldSchema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KubectlApplyPatchTest {
    private static final FieldSchema SCHEMA = FieldSchema.of(yaml("""
            components:
              schemas:
                Thing:
                  x-kubernetes-group-version-kind: [{group: "", kind: Thing}]
                  properties:
                    strategy: {x-kubernetes-patch-strategy: retainKeys}
                    pods:
                      x-kubernetes-patch-merge-key: name
                      items: {allOf: [{$ref: "#/components/schemas/Pod"}]}
                Pod:
                  properties:
                    ports: {x-kubernetes-patch-merge-key: port}
            """), new Kind("", "Thing"));

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            defaults stay          | {a: 1}         | {a: 1}         | {a: 1, b: 2}        | {}
            a dropped field goes   | {a: 1, b: 2}   | {a: 1}         | {a: 1, b: 2}        | {b: null}
            an edit is undone      | {a: 1}         | {a: 1}         | {a: 2}              | {a: 1}
            a null with no field   | {}             | {a: null}      | {}                  | {}
            a plain list is whole  | {l: [1]}       | {l: [2]}       | {l: [1, 3]}         | {l: [2]}
            another's item stays   | {pods: [{name: a}]} | {pods: [{name: a}]} | {pods: [{name: b}, {name: a, x: 1}]} \
            | {}
            a union is cleared     | {}             | {strategy: {type: A}} | {strategy: {type: B, b: 1}} \
            | {strategy: {type: A, $retainKeys: [type]}}
            a dropped item goes    | {pods: [{name: a}]} | {pods: [{name: b}]} | {pods: [{name: a}]} \
            | {pods: [{name: b}, {name: a, $patch: delete}], $setElementOrder/pods: [{name: b}]}
            items change places    | {} | {pods: [{name: b}, {name: a}]} | {pods: [{name: a}, {name: b}]} \
            | {$setElementOrder/pods: [{name: b}, {name: a}]}
            one key for two items  | {} | {pods: [{name: a, ports: [{port: 53, p: u}, {port: 53, p: t}]}]} \
            | {pods: [{name: a, ports: [{port: 53, p: u, x: 1}, {port: 53, p: t, x: 1}]}]} | {}
            """)
    void thePatchIsKubectls(String name, String last, String manifest, String live, String patch) {
        assertThat(KubectlApplyPatch.of(yaml(last), yaml(manifest), yaml(live), SCHEMA))
                .isEqualTo(yaml(patch));
    }

    @Test
    void withoutASchemaThePatchGivesTheManifestAndWhatOthersSet() {
        ObjectNode live = yaml("spec: {pods: [{name: a}, {name: b}], old: 1, theirs: 1}");

        ObjectNode patch =
                KubectlApplyPatch.of(yaml("spec: {old: 1}"), yaml("spec: {pods: [{name: a}]}"), live, FieldSchema.NONE);

        assertThat(KubectlApplyPatch.merge(live, patch)).isEqualTo(yaml("spec: {pods: [{name: a}], theirs: 1}"));
    }
}
