package dev.drover.itest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.kube.Reply;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The installed CRDs refuse mistakes when they are applied, and say what is wrong. */
@ExtendWith(SharedFleet.class)
class SchemaIT {
    private final Site hub;

    SchemaIT(Fleet fleet) {
        this.hub = fleet.hub;
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            []                                      | at least 1 items
            [{}]                                    | an empty rule would select every object
            [{namespaces: []}]                      | namespaces in body should have at least 1 items
            [{namespaces: ["*"]}]                   | namespaces[0] in body should match
            [{namespace: shop}]                     | namespace: field not declared in schema
            [{kinds: [deployments.apps]}]           | kinds[0] in body should match
            [{names: [shop/web]}]                   | names[0] in body should match
            [{helmRelease: web}]                    | helmRelease in body should match
            [{apiGroup: apps/v1}]                   | apiGroup in body should match
            [{apiGroup: core}]                      | the core group is written ""
            """)
    void aMistakenRuleIsRefused(String objects, String complaint) {
        assertRefused(policy("{clusters: {selector: {}}, objects: %s}".formatted(objects)), complaint);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {}                                                                        | selector: Required value
            {selector: {}, count: 0}                                                  | greater than or equal to 1
            {selector: {region: eu}}                                                  | field not declared in schema
            {selector: {matchLabels: {"a b": c}}}                                     | each key must be a label key
            {selector: {matchExpressions: [{key: a, operator: In}]}}                  | need at least one value
            {selector: {matchExpressions: [{key: a, operator: Exists, values: [b]}]}} | take no values
            {selector: {matchExpressions: [{key: a, operator: Is, values: [b]}]}}     | Unsupported value: "Is"
            """)
    void aMistakenChoiceOfEdgesIsRefused(String clusters, String complaint) {
        assertRefused(policy("{clusters: %s, objects: [{names: [web]}]}".formatted(clusters)), complaint);
    }

    @Test
    void onConflictIsRefuseUnlessItIsSpelledAdopt() {
        String spec = "{clusters: {selector: {}}, objects: [{names: [web]}], %s}";
        assertThat(policy(spec.formatted("")).orThrow().at("/spec/onConflict").asText())
                .isEqualTo("Refuse");
        assertRefused(policy(spec.formatted("onConflict: adopt")), "supported values: \"Refuse\", \"Adopt\"");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {}                                       | push: Required value
            {push: {}}                               | secretName: Required value
            {push: {secretName: drover-system/edge}} | secretName in body should match
            {push: {secretName: edge}, drain: "yes"} | expected boolean
            """)
    void aMistakenEdgeClusterIsRefused(String spec, String complaint) {
        assertRefused(hub.dryRun(Ref.ofEdge("mistake"), "spec: " + spec), complaint);
    }

    @Test
    void anApplyCanWidenASelectorToEveryEdge() {
        Ref widened = Ref.ofPolicy("widened");
        hub.apply(widened, "spec: {clusters: {selector: {matchLabels: {a: b}}}, objects: [{names: [nothing]}]}");
        Reply reply = hub.dryRun(widened, "spec: {clusters: {selector: {}}, objects: [{names: [nothing]}]}");
        hub.delete(widened);
        assertThat(reply.orThrow().at("/spec/clusters/selector")).isEqualTo(Site.yaml("{}"));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            onRemoval: Keep                                    | Unsupported value: "Keep"
            overrides: [{clusters: {}}]                        | merge: Required value
            overrides: [{clusters: {size: small}, merge: {}}]  | field not declared in schema
            """)
    void aMistakenTermIsRefused(String term, String complaint) {
        assertRefused(policy("{clusters: {selector: {}}, objects: [{names: [web]}], %s}".formatted(term)), complaint);
    }

    @Test
    void aMergeKeepsTheNullThatRemovesAField() {
        Reply reply = policy(
                "{clusters: {selector: {}}, objects: [{names: [web]}], overrides: [{merge: {data: {a: null}}}]}");
        assertThat(reply.orThrow().at("/spec/overrides/0/merge/data/a").isNull())
                .isTrue();
    }

    private Reply policy(String spec) {
        return hub.dryRun(Ref.ofPolicy("mistake"), "spec: " + spec);
    }

    private static void assertRefused(Reply reply, String complaint) {
        assertThat(reply.isOk()).as("accepted").isFalse();
        assertThat(reply.message()).contains(complaint);
    }
}
