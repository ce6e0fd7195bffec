package dev.drover.itest.dialect;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.Ownership;
import dev.drover.itest.support.AccessReviews;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.TestFleet;
import dev.drover.kube.ApiResponse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the installation of KubeStellar's CRDs. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("slow")
class KubeStellarInstallIT extends DialectInstallTestBase {
    private static final String CONTROL = "control.kubestellar.io/v1alpha1";

    private static final ObjectRef POLICY = new ObjectRef(CONTROL, "BindingPolicy", "", "shop");
    private static final ObjectRef PLACEMENT = new ObjectRef("edge.kubestellar.io/v1alpha1", "Placement", "", "shop");
    private static final ObjectRef CLUSTER =
            new ObjectRef("cluster.open-cluster-management.io/v1", "ManagedCluster", "", "shop");
    private static final List<ObjectRef> KINDS = List.of(
            POLICY,
            PLACEMENT,
            CLUSTER,
            new ObjectRef(CONTROL, "Binding", "", "shop"),
            new ObjectRef(CONTROL, "CustomTransform", "", "shop"),
            new ObjectRef(CONTROL, "StatusCollector", "", "shop"),
            new ObjectRef(CONTROL, "CombinedStatus", "default", "shop"));

    private List<JsonNode> firstDefinitions;

    @Override
    String dialect() {
        return "kubestellar";
    }

    @BeforeAll
    void readDefinitions() {
        firstDefinitions = definitions();
    }

    @Test
    void everyKindIsServedAndLabelledOnceTheCommandReturns() {
        assertThat(firstOutput)
                .contains(KINDS.stream().map(ObjectRef::kind).toList())
                .hasLineCount(2);
        assertThat(firstDefinitions).allSatisfy(definition -> {
            assertThat(Ownership.label(definition, Ownership.INSTALLED)).isEqualTo("true");
            assertThat(TestFleet.hasTrueCondition(definition, "Established")).isTrue();
        });
    }

    @Test
    void thePolicyKindsComeLast() {
        List<Long> revisions = firstDefinitions.stream()
                .map(definition -> definition.at("/metadata/resourceVersion").asLong())
                .toList();
        assertThat(revisions.subList(2, KINDS.size()))
                .allMatch(other -> other < Math.min(revisions.get(0), revisions.get(1)));
    }

    @Test
    void repeatingItInAnySpellingChangesNothing() {
        assertThat(install("--dialect", "KubeStellar,kubestellar", "--dialect", "KUBESTELLAR"))
                .isEqualTo(firstOutput);
        assertThat(definitions()).isEqualTo(firstDefinitions);
    }

    @Test
    void theChartLetsDroverWriteItsRecordsAndLabelOnlyWorkloads() {
        AccessReviews rights = new AccessReviews(hub, "system:serviceaccount:home:drover");
        Stream<String> records = Stream.of("create", "patch", "delete")
                .flatMap(verb -> Stream.of("bindings", "combinedstatuses")
                        .map(plural ->
                                "{verb: %s, group: control.kubestellar.io, resource: %s}".formatted(verb, plural)));
        assertThat(records).allMatch(rights::allow);
        assertThat(List.of(
                        "{verb: patch, group: control.kubestellar.io, resource: bindingpolicies, subresource: status}",
                        "{verb: patch, group: edge.kubestellar.io, resource: placements}",
                        "{verb: create, resource: namespaces}",
                        "{verb: patch, group: apps, resource: deployments}",
                        "{verb: patch, group: batch, resource: cronjobs}",
                        "{verb: patch, resource: services}"))
                .allMatch(rights::allow);
        assertThat(List.of(
                        "{verb: create, group: control.kubestellar.io, resource: bindingpolicies}",
                        "{verb: create, resource: bindings}",
                        "{verb: create, group: apps, resource: deployments}",
                        "{verb: patch, resource: secrets}",
                        "{verb: patch, group: rbac.authorization.k8s.io, resource: clusterroles}"))
                .noneMatch(rights::allow);
    }

    @ParameterizedTest(name = "{0}: {1}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            BindingPolicy   | {downsync: [{}]}                                        | a clause with no test
            BindingPolicy   | {downsync: [{apiGroup: null}]}                          | a clause with no test
            BindingPolicy   | {downsync: [{apiGroup: apps}, {createOnly: true}]}      | spec.downsync[1]
            BindingPolicy   | {downsync: [{statusCollectors: [count]}]}               | a clause with no test
            BindingPolicy   | {clusterSelectors: [{region: eu}]}                      | field not declared in schema
            BindingPolicy   | {numberOfClusters: 1}                                   | field not declared in schema
            Placement       | {downsync: [{}]}                                        | a clause with no test
            Placement       | {downsync: [{labelSelectors: [{}]}]}                    | field not declared in schema
            Placement       | {downsync: [{apiGroup: apps, createOnly: true}]}        | field not declared in schema
            CustomTransform | {resource: jobs}                                        | apiGroup: Required value
            CustomTransform | {apiGroup: batch}                                       | resource: Required value
            StatusCollector | {select: [{name: edge}]}                                | def: Required value
            """)
    void aMistakenSpecIsRefused(String kind, String spec, String complaint) {
        ApiResponse response = hub.dryRun(of(kind), "spec: " + spec);
        assertThat(response.isOk()).as("accepted").isFalse();
        assertThat(response.message()).contains(complaint);
    }

    @ParameterizedTest(name = "{0}: {1}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            BindingPolicy   | {}
            BindingPolicy   | {clusterSelectors: [{}], downsync: [{apiGroup: ""}, {resources: ["*"]}, {namespaces: []}]}
            BindingPolicy   | {downsync: [{namespaceSelectors: [{}]}, {objectSelectors: [{}]}, {objectNames: [a]}]}
            BindingPolicy   | {clusterSelectors: [{matchExpressions: [{key: a b, operator: Is, values: ["-"]}]}]}
            BindingPolicy   | {downsync: [{objectSelectors: [{matchLabels: {a b: c d}}], createOnly: true}]}
            BindingPolicy   | {downsync: [{apiGroup: a, wantMultiWECReportedState: true, statusCollectors: [a]}]}
            BindingPolicy   | {downsync: [{apiGroup: a, wantSingletonReportedState: true}]}
            BindingPolicy   | {downsync: [{apiGroup: a, statusCollection: {statusCollectors: [a]}}]}
            BindingPolicy   | {downsync: [{apiGroup: null, namespaces: [a]}]}
            BindingPolicy   | {wantSingletonReportedState: true}
            Placement       | {downsync: [{apiGroup: null, namespaces: [a]}]}
            Placement       | {numberOfClusters: 2, wantSingletonReportedState: true, upsync: [{resources: [pods]}, {}]}
            Binding         | {workload: {clusterScope: [{group: "", version: v1, resource: a, name: b}]}}
            Binding         | {destinations: [{clusterId: a}], workload: {}}
            CustomTransform | {apiGroup: "", resource: services, remove: ["$.spec.ports[*]", no path]}
            StatusCollector | {select: [{name: a, def: (}], combinedFields: [{name: a, type: MEDIAN}]}
            StatusCollector | {filter: "true", groupBy: [{name: a, def: b}], limit: 5}
            ManagedCluster  | {hubAcceptsClient: true, taints: [{key: a, effect: NoSelect}], newer: {field: 1}}
            """)
    void anyOtherSpecIsStoredAsItWasWritten(String kind, String spec) {
        assertThat(hub.dryRun(of(kind), "spec: " + spec).orThrow().path("spec")).isEqualTo(TestCluster.yaml(spec));
    }

    @Test
    void aManagedClusterNeedsNoSpec() {
        assertThat(hub.dryRun(CLUSTER, "{}").orThrow().has("spec")).isFalse();
    }

    @Test
    void aCombinedStatusKeepsCellsOfAnyShape() {
        String results = """
                results:
                  - name: empty
                  - name: full
                    columnNames: [a]
                    rows:
                      - {}
                      - columns:
                          - {type: Object, object: {a: null, b: [1, {c: {}}], metadata: {odd: 1}}}
                          - {type: Object, object: [as KubeStellar writes a list]}
                          - {type: Array, array: [null, 1, 0.5, a, false, [null], {a: null}]}
                          - {type: Number, float: "+Inf"}
                          - {type: Bool, bool: false}
                          - {type: String, string: ""}
                          - {type: "Null"}
                    rowErrors: [{wec: {clusterId: a}, columnName: "", error: no such key}]
                    aggregationErrors: [{columnName: a, error: no rows}]
                """;
        assertThat(hub.dryRun(of("CombinedStatus"), results).orThrow().path("results"))
                .isEqualTo(TestCluster.yaml(results).path("results"));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            BindingPolicy   | {}                         | clusters conditions copies errors problems
            Placement       | {}                         | clusters conditions copies errors problems
            Binding         | {}                         | conditions errors
            CustomTransform | {apiGroup: a, resource: b} | errors warnings
            StatusCollector | {}                         | errors
            ManagedCluster  | {}                         | conditions version
            """)
    void anExportAppliesWithItsStatusAndTheSubresourceKeepsIt(String kind, String spec, String fields)
            throws IOException {
        ObjectNode status = (ObjectNode) TestCluster.yaml("""
                observedGeneration: 1
                errors: [one, one]
                warnings: [two]
                version: {kubernetes: v1.34.0}
                clusters: [a]
                copies: {desired: 2, applied: 1, ready: 0}
                problems: [{cluster: a, object: Deployment shop/web, reason: Rejected, message: why}]
                conditions:
                  - {type: Synced, status: "True", reason: "", message: "", observedGeneration: 1,
                     lastTransitionTime: "2024-01-01T00:00:00Z", lastUpdateTime: "2024-01-01T00:00:00Z"}
                """);
        status.retain(("observedGeneration " + fields).split(" "));
        ObjectRef ref = of(kind).named("exported");
        JsonNode object =
                TestCluster.yaml("{apiVersion: %s, kind: %s, metadata: {name: exported}, spec: %s, status: %s}"
                        .formatted(ref.apiVersion(), kind, spec, Json.write(status)));
        Path export = Files.writeString(folder.resolve("export.json"), Json.write(object));

        hub.kubectl("apply", "--validate=strict", "--filename", export).orFail();

        assertThat(writeStatus(ref, status).orThrow().path("status")).isEqualTo(status);
    }

    /** It comes last, because it leaves the hub without Drover's ManagedCluster. */
    @Test
    @Order(Integer.MAX_VALUE)
    void onAHubThatRanKubeStellarItReplacesThePolicysCrdAndLeavesManagedClusters() {
        defineAsAnother(POLICY);
        defineAsAnother(CLUSTER);
        hub.apply(POLICY, "spec: {downsync: [{createOnly: true}]}");
        JsonNode policy = hub.get(POLICY);
        JsonNode theirs = hub.get(definition(CLUSTER));

        assertThat(install("--dialect=kubestellar"))
                .contains("Left the ManagedCluster CRD as it is")
                .containsOnlyOnce("ManagedCluster");

        assertThat(hub.get(definition(CLUSTER))).isEqualTo(theirs);
        assertThat(Ownership.label(hub.get(definition(POLICY)), Ownership.INSTALLED))
                .isEqualTo("true");
        eventually(() -> assertThat(hub.dryRun(POLICY.named("new"), "spec: {downsync: [{}]}")
                        .message())
                .contains("a clause with no test"));
        assertThat(hub.get(POLICY))
                .isEqualTo(policy.withObject("").set("status", TestCluster.yaml("observedGeneration: -1")));
        // The schema would now refuse this policy, and Drover must still be able to say so.
        assertThat(writeStatus(POLICY, TestCluster.yaml("errors: [why]"))
                        .orThrow()
                        .at("/status/errors"))
                .hasSize(1);
    }

    private void defineAsAnother(ObjectRef kind) {
        ObjectRef definition = definition(kind);
        String[] api = kind.apiVersion().split("/", -1);
        hub.delete(definition);
        eventually(() -> assertThat(hub.has(definition)).isFalse());
        hub.apply(definition, """
                spec:
                  group: %s
                  scope: Cluster
                  names: {kind: %s, plural: %s}
                  versions:
                    - name: %s
                      served: true
                      storage: true
                      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
                """.formatted(api[0], kind.kind(), kind.plural(), api[1]));
        eventually(() -> assertThat(TestFleet.hasTrueCondition(hub.get(definition), "Established"))
                .isTrue());
        eventually(() -> hub.listLike(kind));
    }

    private ApiResponse writeStatus(ObjectRef ref, JsonNode status) {
        JsonNode patch = Json.object().set("status", status);
        return hub.write("PATCH", ref.path() + "/status?fieldValidation=Strict", "application/merge-patch+json", patch);
    }

    private List<JsonNode> definitions() {
        return KINDS.stream().map(kind -> hub.get(definition(kind))).toList();
    }

    private static ObjectRef definition(ObjectRef kind) {
        String name = kind.plural() + "." + kind.apiVersion().replaceFirst("/.*", "");
        return new ObjectRef("apiextensions.k8s.io/v1", "CustomResourceDefinition", "", name);
    }

    private static ObjectRef of(String kind) {
        return KINDS.stream().filter(each -> each.kind().equals(kind)).findAny().orElseThrow();
    }
}
