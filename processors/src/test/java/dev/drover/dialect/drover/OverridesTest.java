package dev.drover.dialect.drover;

import static dev.drover.Fixtures.hubObject;
import static dev.drover.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.Fixtures;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HubObject;
import dev.drover.spi.DialectSet;
import dev.drover.spi.OverrideContext;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import dev.drover.spi.SelectionCandidate;
import dev.drover.state.HubCache;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks which overrides of a Propagation apply, and how their merge patches work. */
class OverridesTest {
    @ParameterizedTest(name = "{0} + {1}")
    @CsvSource(delimiter = '|', textBlock = """
            {a: 1, b: {c: 2}} | {b: {d: 3}} | {a: 1, b: {c: 2, d: 3}}
            {a: 1, b: 2} | {a: null, x: null} | {b: 2}
            {a: 1} | {a: {b: null, c: 2}} | {a: {c: 2}}
            {a: [1, 2]} | {a: [3]} | {a: [3]}
            {a: [{name: x, v: 1}]} | {a: [{name: w}, {name: x, u: 2}]} | {a: [{name: x, v: 1, u: 2}, {name: w}]}
            {a: [{name: x, v: 1}]} | {a: [{name: x, v: null}]} | {a: [{name: x}]}
            {a: [{name: x}]} | {a: []} | {a: []}
            {a: [{name: x}]} | {a: [{name: w}, {v: 1}]} | {a: [{name: w}, {v: 1}]}
            {a: [{v: 1}]} | {a: [{name: w}]} | {a: [{name: w}]}
            {a: [{name: x, v: 1}]} | {a: [{name: x}, {name: x, v: 2}]} | {a: [{name: x, v: 1}, {name: x, v: 2}]}
            """)
    void aMergeIsRfc7386ButForListsOfNamedItems(String target, String patch, String result) {
        ObjectNode object = yaml(target);
        MergePatch.apply(object, yaml(patch));
        assertThat(object).isEqualTo(yaml(result));
    }

    private static Optional<List<String>> changes(String overrides, HubObject namespace) {
        Policy policy =
                Propagation.of(hubObject("Propagation.drover.dev//p", "spec: {overrides: [" + overrides + "]}"));
        SelectionCandidate candidate = Fixtures.subject(
                hubObject("ConfigMap/kube-system/a", "{}"), Fixtures.resource(Fixtures.CONFIG_MAP, true), namespace);
        EdgeClusterSpec edge =
                EdgeClusterSpec.of(hubObject("EdgeCluster.drover.dev//e", "metadata: {labels: {size: small}}"));
        return policy.changes(
                        candidate,
                        Optional.of(new OverrideContext(
                                edge,
                                null,
                                List.of(),
                                new PlacementDecision.Waiting(),
                                new HubCache("hub-1", DialectSet.builtIn()))))
                .map(all -> all.stream()
                        .map(change -> change.tree().at("/merge/n").asText())
                        .toList());
    }

    @Test
    void overridesThatMatchBothEdgeAndObjectApplyInOrder() {
        assertThat(changes("""
                {merge: {n: 1}},
                {clusters: {matchLabels: {size: big}}, merge: {n: 2}},
                {objects: {names: [b]}, merge: {n: 3}},
                {clusters: {matchLabels: {size: small}}, objects: {kinds: [configmaps]}, merge: {n: 4}}
                """, null)).contains(List.of("1", "4"));
    }

    @Test
    void anOverrideThatCannotBeEvaluatedMakesTheChangesUnknown() {
        String byNamespace = "{objects: {namespaceSelector: {matchLabels: {a: b}}}, merge: {n: 1}}";
        assertThat(changes(byNamespace, null)).isEmpty();
        assertThat(changes(byNamespace, hubObject("Namespace//kube-system", "{}")))
                .contains(List.of());
    }
}
