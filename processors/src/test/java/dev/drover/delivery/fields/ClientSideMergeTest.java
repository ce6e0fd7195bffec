package dev.drover.delivery.fields;

import static dev.drover.Fixtures.object;
import static dev.drover.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.Fixtures;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.core.copy.DesiredState;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClientSideMergeTest {
    private static final String ID = "Gadget.example.com/shop/lamp";

    private static ObjectNode live(JsonNode spec, JsonNode drovers, JsonNode others) {
        ObjectNode live = object(ID, "metadata: {uid: u, resourceVersion: '7'}").set("spec", spec);
        ArrayNode entries = live.withArray("/metadata/managedFields");
        entries.add(ManagedFields.droversApply("example.com/v1", Json.object().set("f:spec", drovers)));
        if (!others.isEmpty()) {
            entries.addObject().put("manager", "other").putObject("fieldsV1").set("f:spec", others);
        }
        return live;
    }

    private static ObjectNode merged(JsonNode spec, ObjectNode live, String... obstructing) {
        return new ClientSideMerge(CanonicalJson.of(live), List.of(obstructing), false)
                .merged(object(ID, "{}").set("spec", spec), live);
    }

    /** In a field set, {@code <a>} stands for the step to the item that has the name {@code a}. */
    private static JsonNode fields(String set) {
        return yaml(set.replaceAll("<(\\w)>", "'k:{\"name\":\"$1\"}'"));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            map emptied   | a: {}     | a: {b: 1}       | f:a: {f:b: {}}      | {}                  | a: {}
            theirs stays  | a: {}     | a: {b: 1, c: 1} | f:a: {f:b: {}}      | f:a: {f:c: {}}      | a: {c: 1}
            shared stays  | a: {}     | a: {b: 1}       | f:a: {f:b: {}}      | f:a: {f:b: {}}      | a: {b: 1}
            default stays | a: 2      | {a: 1, d: 1}    | f:a: {}             | {}                  | {a: 2, d: 1}
            field dropped | a: 1      | {a: 1, b: 1}    | {f:a: {}, f:b: {}}  | {}                  | a: 1
            atom replaced | a: {c: 1} | a: {b: 1}       | f:a: {}             | {}                  | a: {c: 1}
            set emptied   | a: []     | a: [x, z]       | f:a: {'v:"x"': {}}  | f:a: {'v:"z"': {}}  | a: [z]
            list emptied  | a: []     | a: [{name: x}]  | f:a: {<x>: {}}      | {}                  | a: []
            empty, unowned| a: 1      | {a: 1, b: []}   | f:a: {}             | {}                  | a: 1
            """)
    void onlyWhatDroverAloneOwnedGoes(
            String name, String render, String stored, String drovers, String others, String expected) {
        ObjectNode after = merged(yaml(render), live(yaml(stored), fields(drovers), fields(others)));
        assertThat(after.path("spec")).isEqualTo(yaml(expected));
    }

    @Test
    void aRepeatedKeyArrivesInOrderAndAnothersItemKeepsItsPlace() {
        ObjectNode live = live(
                yaml("env: [{name: a, value: old}, {name: t}, {name: b}]"),
                fields("f:env: {<a>: {.: {}, f:name: {}, f:value: {}}, <b>: {.: {}, f:name: {}}}"),
                fields("f:env: {<t>: {.: {}, f:name: {}}}"));

        ObjectNode after = merged(yaml("env: [{name: a, value: one}, {name: a, value: two}, {name: b}]"), live);

        assertThat(after.path("spec"))
                .isEqualTo(yaml("env: [{name: a, value: one}, {name: a, value: two}, {name: t}, {name: b}]"));
        assertThat(after.at("/metadata/managedFields/0/fieldsV1/f:spec"))
                .isEqualTo(fields("f:env: {<a>: {}, <b>: {.: {}, f:name: {}}}"));
    }

    @Test
    void aFieldThatTheEdgeRefusesBesideTheRenderIsRemoved() {
        ObjectNode live = live(
                yaml("strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1}}"),
                fields("f:strategy: {f:type: {}}"),
                fields("f:strategy: {f:rollingUpdate: {f:maxSurge: {}}}"));
        assertThat(merged(yaml("strategy: {type: Recreate}"), live, "/spec/strategy/rollingUpdate")
                        .path("spec"))
                .isEqualTo(yaml("strategy: {type: Recreate}"));
    }

    @Test
    void thePatchIsConditionalOnTheObjectThatWasRead() {
        ObjectNode live = live(yaml("a: 1"), fields("f:a: {}"), Json.object());
        ArrayNode operations =
                new ClientSideMerge(CanonicalJson.of(live), List.of(), false).operations(object(ID, "spec: {a: 2}"));
        assertThat(operations)
                .contains(
                        yaml("{op: add, path: /metadata/uid, value: u}"),
                        yaml("{op: add, path: /metadata/resourceVersion, value: '7'}"),
                        yaml("{op: add, path: /spec, value: {a: 2}}"));
    }

    @Provide
    Arbitrary<Map<String, Map<String, Integer>>> specs() {
        Arbitrary<String> names = Arbitraries.of("a", "b", "c");
        return Arbitraries.maps(
                        names,
                        Arbitraries.maps(names, Arbitraries.integers().between(1, 2))
                                .ofMaxSize(3))
                .ofMaxSize(3);
    }

    @Property(seed = "1", tries = 300)
    void afterAnyTwoRendersTheCopyIsTheLastWithAnothersFieldAndHasNotDrifted(
            @ForAll("specs") Map<String, Map<String, Integer>> first,
            @ForAll("specs") Map<String, Map<String, Integer>> second) {
        ObjectNode start = live(yaml("theirs: 1"), Json.object(), fields("f:theirs: {}"));

        ObjectNode after = merged(tree(second), merged(tree(first), start));

        assertThat(after.path("spec")).isEqualTo(tree(second).put("theirs", 1));
        DesiredState.Put put = new DesiredState.Put(
                CanonicalJson.of(object(ID, "{}").set("spec", tree(second))),
                "h",
                Fixtures.REFUSE,
                Fixtures.ORIGIN,
                "v1",
                true,
                true);
        DriftResult drift = DriftResult.of(put, OwnedFieldSet.of(after));
        assertThat(List.of(drift.hasDrifted(), drift.empties())).containsOnly(false);
    }

    private static ObjectNode tree(Map<String, Map<String, Integer>> spec) {
        ObjectNode tree = Json.object();
        spec.forEach((name, fields) -> fields.forEach(tree.putObject(name)::put));
        return tree;
    }

    @Test
    void thePatchForABusyCopyTestsWhatItReplacesAndNotTheResourceVersion() {
        ObjectNode live = object(ID, """
                metadata: {uid: u, resourceVersion: '7', annotations: {drover.dev/count: '5'}}
                spec: {a: 1}
                status: {ticks: 9}""");
        ArrayNode operations = new ClientSideMerge(CanonicalJson.of(live), List.of(), true)
                .operations(object(ID, "{metadata: {labels: {l: v}}, spec: {a: 2}}"));
        assertThat(operations
                        .valueStream()
                        .filter(each -> each.path("op").asText().equals("test")))
                .extracting(each -> each.path("path").asText() + "=" + each.path("value"))
                .containsExactly(
                        "/metadata/uid=\"u\"", "/metadata/annotations={\"drover.dev/count\":\"5\"}", "/spec={\"a\":1}");
        assertThat(operations.findValuesAsText("path")).doesNotContain("/metadata/resourceVersion", "/status");
    }
}
