package dev.drover.itest.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.SharedFleetExtension;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.TestFleet;
import dev.drover.kube.ApiResponse;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests that the installed CRDs refuse mistakes when they are applied, and say what is wrong. */
@ExtendWith(SharedFleetExtension.class)
class SchemaIT {
    private final TestCluster hub;

    SchemaIT(TestFleet fleet) {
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
            {selector: {}, spreadBy: zone}                                            | need count
            {selector: {}, count: 1, spreadBy: "a b"}                                 | spreadBy in body should match
            {selector: {}, count: 1, failoverAfter: 30}                               | a duration needs a unit
            {selector: {}, count: 1, failoverAfter: 1d}                               | in body should match
            {selector: {}, tolerateUnreachable: 101%}                                 | in body should match
            {selector: {}, tolerateUnreachable: -1}                                   | greater than or equal to 0
            """)
    void aMistakenChoiceOfEdgesIsRefused(String clusters, String complaint) {
        assertRefused(policy("{clusters: %s, objects: [{names: [web]}]}".formatted(clusters)), complaint);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            {kinds: [Pod], namespaces: [a], names: [b]}      | Unsupported value: "Pod"
            {kinds: [], namespaces: [a], names: [b]}         | at least 1 items
            {kinds: [Secret], names: [b]}                    | namespaces: Required value
            {kinds: [Secret], namespaces: ["*"], names: [b]} | namespaces[0] in body should match
            {kinds: [Secret], namespaces: [a]}               | a rule needs names or a selector
            {kinds: [Secret], namespaces: [a], names: [a/b]} | names[0] in body should match
            """)
    void aMistakenCollectRuleIsRefused(String rule, String complaint) {
        String spec = "{clusters: {selector: {}}, objects: [{names: [web]}], collect: [%s]}";
        assertRefused(policy(spec.formatted(rule)), complaint);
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
            {}                                       | exactly one of push and pull
            {push: {secretName: edge}, pull: {}}     | exactly one of push and pull
            {push: {}}                               | secretName: Required value
            {push: {secretName: drover-system/edge}} | secretName in body should match
            {push: {secretName: edge}, drain: "yes"} | expected boolean
            {push: {secretName: edge}, weight: -1}   | greater than or equal to 0
            {pull: {}, timeZone: Europe/Berlim}      | unknown time zone Europe/Berlim
            {pull: {}, timeZone: Local}              | must be an IANA name
            {pull: {}, timeZone: "+01:00"}           | timeZone in body should match
            """)
    void aMistakenEdgeClusterIsRefused(String spec, String complaint) {
        assertRefused(hub.dryRun(ObjectRef.ofEdge("mistake"), "spec: " + spec), complaint);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            action: Approve, revision: 2          | Approve needs wave or now
            action: Undo, revision: 2, wave: 1    | no other action takes them
            action: Undo, revision: 2, to: 2      | names an earlier revision
            action: Undo                          | revision: Required value
            """)
    void aMistakenRolloutRequestIsRefused(String fields, String complaint) {
        ObjectRef request = new ObjectRef("drover.dev/v1alpha1", "RolloutRequest", "drover-system", "mistake");
        assertRefused(hub.dryRun(request, "spec: {policy: shop, %s}".formatted(fields)), complaint);
    }

    @Test
    void onlyAPullEdgesNameMustFitANamespace() {
        hub.dryRun(ObjectRef.ofEdge("a".repeat(51)), "spec: {pull: {}}").orThrow();
        for (String name : List.of("a".repeat(52), "shop.example.com")) {
            hub.dryRun(ObjectRef.ofEdge(name), "spec: {push: {secretName: edge}}")
                    .orThrow();
            assertRefused(hub.dryRun(ObjectRef.ofEdge(name), "spec: {pull: {}}"), "no dot and at most 51 characters");
        }
    }

    @Test
    void aManifestWorkKeepsItsObjectsAsTheyAre() {
        String spec = "{workload: {manifests: [{kind: A, metadata: {odd: 1, labels: {}}, spec: {none: null}}]}}";
        ObjectRef work = new ObjectRef("work.open-cluster-management.io/v1", "ManifestWork", "default", "copies-0");
        assertThat(hub.dryRun(work, "spec: " + spec).orThrow().path("spec")).isEqualTo(TestCluster.yaml(spec));
    }

    @Test
    void anApplyCanWidenASelectorToEveryEdge() {
        ObjectRef widened = ObjectRef.ofPolicy("widened");
        hub.apply(widened, "spec: {clusters: {selector: {matchLabels: {a: b}}}, objects: [{names: [nothing]}]}");
        ApiResponse response = hub.dryRun(widened, "spec: {clusters: {selector: {}}, objects: [{names: [nothing]}]}");
        hub.delete(widened);
        assertThat(response.orThrow().at("/spec/clusters/selector")).isEqualTo(TestCluster.yaml("{}"));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            onRemoval: Keep                                    | Unsupported value: "Keep"
            overrides: [{clusters: {}}]                        | exactly one of merge, patch and substitute
            overrides: [{merge: {}, substitute: true}]         | exactly one of merge, patch and substitute
            overrides: [{substitute: false}]                   | Unsupported value: false
            overrides: [{patch: [{op: add, path: /a}]}]        | value: Required value
            overrides: [{patch: [{op: remove, path: spec}]}]   | path in body should match
            overrides: [{patch: [{op: delete, path: /a}]}]     | Unsupported value: "delete"
            edgeOwned: [spec.replicas]                         | edgeOwned[0] in body should match
            edgeOwned: [/metadata/name]                        | only labels and annotations
            replicas: Split                                    | Unsupported value: "Split"
            after: [mistake]                                   | cannot come after itself
            rollout: {maxInFlight: 0}                          | greater than or equal to 1
            rollout: {soak: five}                              | soak in body should match
            rollout: {approve: [2]}                            | names a wave that does not exist
            rollout: {deadline: 600}                           | a duration needs a unit
            rollout: {onFailure: Undo}                         | Unsupported value: "Undo"
            rollout: {windows: [{start: 0 2 * *, duration: 1h}]}    | a cron line of five fields
            rollout: {windows: [{start: 0 24 * * *, duration: 1h}]} | a cron line of five fields
            rollout: {windows: [{start: 0 2 * * 8, duration: 1h}]}  | a cron line of five fields
            rollout: {windows: [{start: 0 2 * * *, duration: 0s}]}  | must last for some time
            rollout: {waves: [{ring: canary}]}                 | field not declared in schema
            overrides: [{clusters: {size: small}, merge: {}}]  | field not declared in schema
            """)
    void aMistakenTermIsRefused(String term, String complaint) {
        assertRefused(policy("{clusters: {selector: {}}, objects: [{names: [web]}], %s}".formatted(term)), complaint);
    }

    @Test
    void aMergeKeepsTheNullThatRemovesAField() {
        ApiResponse response = policy(
                "{clusters: {selector: {}}, objects: [{names: [web]}], overrides: [{merge: {data: {a: null}}}]}");
        assertThat(response.orThrow().at("/spec/overrides/0/merge/data/a").isNull())
                .isTrue();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            tolerateUnreachable: 2                   | rollout: {soak: 0}
            tolerateUnreachable: 10%                 | rollout: {soak: 1h30m, waves: [{}]}
            count: 2, failoverAfter: 0s              | rollout: {}
            count: 1, overlap: 5m                    | rollout: {approve: [1], deadline: 10m, maxFailures: 2%}
            count: 1 | rollout: {windows: [{start: "*/15 1-4,22 1 JAN,jul Mon-fri", duration: 90m}]}
            count: 2, spreadBy: example.com/zone     | edgeOwned: [/metadata/annotations/example.com~1a, /a/*/b]
            count: 1 | overrides: [{patch: [{op: add, path: /a, value: null}, {op: move, from: /a, path: /b}]}]
            """)
    void whatTheManualAllowsIsAccepted(String clusters, String term) {
        ApiResponse response =
                policy("{clusters: {selector: {}, %s}, objects: [{names: [web]}], %s}".formatted(clusters, term));
        assertThat(response.isOk()).withFailMessage(response::message).isTrue();
    }

    @ParameterizedTest(name = "{1}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            EdgeGrant       | {clusters: {}}                                          | exactly one of namespaces and
            EdgeGrant       | {clusters: {}, namespaces: [a], namespaceSelector: {}}  | exactly one of namespaces and
            EdgeGrant       | {namespaces: [a]}                                       | clusters: Required value
            EdgeGrant       | {clusters: {}, namespaces: [a, default]}                | no grant can cover
            EdgeGrant       | {clusters: {}, namespaces: [kube-public]}               | no grant can cover
            EdgeGrant       | {clusters: {}, namespaces: [drover-system]}             | no grant can cover
            EdgeGrant       | {clusters: {region: eu}, namespaces: [a]}               | field not declared in schema
            EdgeGrant       | {clusters: {}, namespaces: [a], podSecurity: strict}    | Unsupported value: "strict"
            EdgeGrant       | {clusters: {}, namespaces: [a], clusterRole: ""}        | clusterRole in body should match
            TeamPropagation | {onConflict: Adopt}                                     | field not declared in schema
            TeamPropagation | {collect: []}                                           | field not declared in schema
            TeamPropagation | {after: [mistake]}                                      | cannot come after itself
            """)
    void aMistakenGrantOrTeamPolicyIsRefused(String kind, String spec, String complaint) {
        String namespace = kind.equals("EdgeGrant") ? "" : "default";
        ObjectRef ref = new ObjectRef("drover.dev/v1alpha1", kind, namespace, "mistake");
        assertRefused(hub.dryRun(ref, "spec: " + spec), complaint);
    }

    private ApiResponse policy(String spec) {
        return hub.dryRun(ObjectRef.ofPolicy("mistake"), "spec: " + spec);
    }

    private static void assertRefused(ApiResponse response, String complaint) {
        assertThat(response.isOk()).as("accepted").isFalse();
        assertThat(response.message()).contains(complaint);
    }
}
