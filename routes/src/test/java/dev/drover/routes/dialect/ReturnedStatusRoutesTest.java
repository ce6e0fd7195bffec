package dev.drover.routes.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.routes.support.KubeStellarRouteTestBase;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.builder.AdviceWith;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Checks the status, labels and CombinedStatuses that return to the hub under a BindingPolicy. */
class ReturnedStatusRoutesTest extends KubeStellarRouteTestBase {
    private static final String SINGLETON = "{objectNames: [web], wantSingletonReportedState: true}";
    private static final String MULTI = "{objectNames: [web], wantMultiWECReportedState: true}";
    private static final String COUNTED = "{kubestellar.io/executing-count: '%d'}";
    private static final String COLLECTOR = "StatusCollector.control.kubestellar.io//ready";
    private static final String COMBINED = "CombinedStatus.control.kubestellar.io/shop/" + WEB + "." + BINDING_POLICY;

    @BeforeEach
    void deploy() {
        hub.put(WEB, "spec: {replicas: 2}");
    }

    @Test
    void singletonStatusReturnsFromExactlyOneEdgeAndIsOtherwiseEmptied() {
        bind("BindingPolicy.control.kubestellar.io//plain", ALL, "{objectNames: [web]}");
        bind(ONLY_A, SINGLETON);
        report("a", 2);
        report("b", 1);
        expect(WEB, "/status/readyReplicas", "2");
        expect(
                WEB,
                "/metadata/labels",
                "{kubestellar.io/executing-count: '1', managed-by.kubestellar.io/singletonstatus: 'true'}");

        bind(ALL, SINGLETON);
        expect(WEB, "/metadata/labels", COUNTED.formatted(2));
        expectNo(WEB, "/status");
        expectError(BINDING_POLICY, "exactly one edge", "Deployment shop/web has 2");

        hub.delete(BINDING_POLICY);
        expectNo(WEB, "/metadata/labels");
        assertThat(edges.writes).noneMatch(write -> write.startsWith("Update"));
    }

    @Test
    void aSingletonShowsItsEdgesOwnNumbersThoughItWasScaledThere() {
        hub.put(WEB, "spec: {replicas: 1}");
        bind(ONLY_A, "{objectNames: [web], wantSingletonReportedState: true, createOnly: true}");
        report("a", 2);
        edges.edit("a", WEB, copy -> copy.withObject("/spec").put("replicas", 2));
        expectCondition(BINDING_POLICY, "Ready", "True", "Ready");
        expect(WEB, "/status/readyReplicas", "2");
        expect(WEB, "/status/conditions", "[{type: Available, status: 'True'}]");
    }

    @Test
    void anInvalidPolicyLeavesTheLabelsOfAnObjectWhoseCopiesHaveYetToBeSeen() {
        bind(ALL, "{objectSelectors: [{matchLabels: {'a b': c}}], wantSingletonReportedState: true}");
        hub.put(WEB, "metadata: {labels: %s}".formatted(COUNTED.formatted(1)));
        hub.put("Deployment.apps/drover-system/later", "metadata: {labels: %s}".formatted(COUNTED.formatted(1)));
        expectNo("Deployment.apps/drover-system/later", "/metadata/labels");
        expectCondition(BINDING, "Synced", "False", "Invalid");
        assertThat(hub.amended).doesNotContain(WEB);
    }

    @Test
    void anObjectWithNoEdgeIsCountedAndUncounted() {
        bind("", SINGLETON);
        expect(WEB, "/metadata/labels", COUNTED.formatted(0));
        bind("", "{objectNames: [web]}");
        expectNo(WEB, "/metadata/labels");

        bind("", "{namespaceSelectors: [{matchLabels: {team: a}}], wantSingletonReportedState: true}");
        eventually(() -> assertThat(hub.status(BINDING_POLICY).path("observedGeneration"))
                .isEqualTo(hub.get(BINDING_POLICY).at("/metadata/generation")));
        hub.put(SHOP, "metadata: {labels: {team: a}}");
        expect(WEB, "/metadata/labels", COUNTED.formatted(0));
        hub.put(SHOP, "{}");
        expectNo(WEB, "/metadata/labels");
        expect(BINDING, "/spec/workload", "{}");
    }

    @Test
    void anObjectThatHasNoStatusIsNotSaidToShowOne() {
        hub.put(SETTINGS, "data: {colour: red}");
        bind(ONLY_A, "{objectNames: [settings], wantSingletonReportedState: true}");
        expect(SETTINGS, "/metadata/labels", COUNTED.formatted(1));
    }

    @Test
    void multiWecStatusShowsTheWeakestEdgeAndEndsWithTheRequest() {
        bind(ALL, MULTI);
        report("a", 2);
        report("b", 1);
        expect(WEB, "/status/readyReplicas", "1");
        expect(WEB, "/metadata/labels", "{managed-by.kubestellar.io/multiwecstatus: 'true'}");
        lose("b");
        expectNo(WEB, "/status/readyReplicas");

        bind(ALL, "{objectNames: [web]}");
        expectNo(WEB, "/status");
        expectNo(WEB, "/metadata/labels");
    }

    @Test
    void aPropagationCountsItsOwnEdgesAndNotThoseOfAPolicyThatAsksForNothing() {
        bind(ALL, "{objectNames: [web]}");
        hub.put(POLICY, "spec: {clusters: {selector: %s}, objects: [{names: [web]}]}".formatted(ONLY_A));
        report("b", 0);
        report("a", 2);
        expect(WEB, "/status/readyReplicas", "2");
        bind(ALL, SINGLETON);
        report("b", 1);
        expect(WEB, "/status/readyReplicas", "1");
        expect(WEB, "/metadata/labels/managed-by.kubestellar.io~1multiwecstatus", "'true'");
    }

    @Test
    void statusReturnsThoughTheHubRefusesTheLabels() {
        hub.refusedKinds.add("Deployment");
        bind(ONLY_A, SINGLETON);
        report("a", 2);
        expect(WEB, "/status/readyReplicas", "2");
        expectError(BINDING_POLICY, "Deployment shop/web", "forbidden");
    }

    private void collect(String subject) {
        hub.put(COLLECTOR, "spec: {combinedFields: [{name: sum, type: SUM, subject: '%s'}]}".formatted(subject));
    }

    private void expectSum(String sum) {
        expect(COMBINED, "/results/0/rows/0/columns/0/float", "'" + sum + "'");
    }

    @Test
    void aCostlyCollectorMovesToItsOwnThreadAndStillFollowsTheEdges() throws Exception {
        Set<String> threads = ConcurrentHashMap.newKeySet();
        AdviceWith.adviceWith(
                context,
                "drover-kubestellar-run-query",
                false,
                route -> route.weaveAddFirst()
                        .process(exchange -> threads.add(Thread.currentThread().getName())));
        hub.put(WEB, "spec: {replicas: 2, text: %s}".formatted("a".repeat(800_000)));
        bind(ALL, "{objectNames: [web], statusCollectors: [ready]}");
        collect("size(obj.spec.text) > 0 ? returned.status.readyReplicas : 0");
        report("a", 2);
        report("b", 1);
        expectSum("3");

        report("b", 2);

        expectSum("4");
        assertThat(threads).anyMatch(name -> name.endsWith("work:kubestellar-costly-queries"));
    }

    @Test
    void aRejectionIsClearedThoughItsCollectorHasMovedToTheCostlyQueue() {
        hub.refusedKinds.add("CombinedStatus");
        hub.put(WEB, "spec: {replicas: 2, text: %s}".formatted("a".repeat(800_000)));
        collect("size(obj.spec.text) > 0 ? 1 : 0");
        bind(ALL, "{objectNames: [web], statusCollectors: [ready]}");
        report("a", 2);
        report("b", 2);
        expectError(BINDING_POLICY, "CombinedStatus", "forbidden");

        hub.refusedKinds.clear();

        expectSum("2");
        expectNo(BINDING_POLICY, "/status/errors");
    }

    @Test
    void aCombinedStatusFollowsItsEdgesAndItsCollectorAndGoesWithItsPair() {
        bind(ALL, "{objectNames: [web], statusCollectors: [ready]}");
        expectCondition(BINDING, "StatusCollectorsAvailable", "False", "ReconcileError");
        collect("returned.status.readyReplicas");
        report("a", 2);
        report("b", 1);
        expectSum("3");
        expectCondition(BINDING_POLICY, "StatusCollectorsAvailable", "True", "ReconcileSuccess");
        assertThat(hub.status(WEB).isMissingNode()).isTrue();

        hub.delete(COMBINED);
        expectSum("3");
        lose("b");
        expectSum("2");
        expect(COMBINED, "/results/0/rowErrors/0/wec/clusterId", "b");

        collect("1 +");
        expectError(COLLECTOR, "spec.combinedFields[0].subject");
        expectNo(COMBINED, "/results");
        expectCondition(BINDING_POLICY, "StatusCollectorsAvailable", "False", "ReconcileError");
        collect("obj.spec.replicas");
        expectSum("4");

        // The copies of a policy that cannot choose still run, so their rows stay.
        collect("1");
        expectSum("2");
        bind("{matchExpressions: [{key: a, operator: In}]}", "{objectNames: [web], statusCollectors: [ready]}");
        expectCondition(BINDING_POLICY, "Synced", "False", "Invalid");
        collect("3");
        expectSum("6");

        bind(ALL, "{objectNames: [web]}");
        expectNo(COMBINED, "");
    }

    @Test
    void aClusterScopedObjectsCombinedStatusIsKeptInANamespaceThatIsMadeForIt() {
        collect("1");
        bind(ALL, "{resources: [namespaces], statusCollection: {statusCollectors: [ready]}}");
        String combined = "CombinedStatus.control.kubestellar.io/kubestellar-report/" + SHOP + "." + BINDING_POLICY;
        expect(combined, "/results/0/rows/0/columns/0/float", "'2'");
        assertThat(hub.amended).containsOnlyOnce("Namespace//kubestellar-report");
        expectOn("Namespace//kubestellar-report");
    }

    @Test
    void resultsThatWouldOutgrowTheServerAreLeftOutAndSaySo() {
        List<String> names = List.of("a", "b", "c", "d", "e", "f");
        names.forEach(name ->
                hub.put("StatusCollector.control.kubestellar.io//" + name, "spec: {select: [{name: all, def: obj}]}"));
        hub.put(WEB, "spec: {text: %s}".formatted("x".repeat(200_000)));
        bind(ONLY_A, "{objectNames: [web], statusCollectors: %s}".formatted(names));
        expect(COMBINED, "/results/4/rows/0/columns/0/type", "Object");
        assertThat(hub.get(COMBINED).at("/results/5").toString())
                .contains("left out")
                .doesNotContain("rows");
    }

    @Test
    void noExpressionSeesASecretsValues() {
        String secret = "Secret/shop/key";
        hub.put(secret, """
                metadata: {annotations: {kubectl.kubernetes.io/last-applied-configuration: c2VjcmV0}}
                type: Opaque
                data: {password: c2VjcmV0}""");
        hub.put(COLLECTOR, "spec: {select: [{name: all, def: obj}]}");
        bind(ONLY_A, "{resources: [secrets], statusCollectors: [ready]}");
        String combined = "CombinedStatus.control.kubestellar.io/shop/" + secret + "." + BINDING_POLICY;
        expect(combined, "/results/0/rows/0/columns/0/object/type", "Opaque");
        assertThat(hub.get(combined).toString()).doesNotContain("c2VjcmV0");
    }

    @Test
    void whatAnEarlierRunLeftIsClearedAndAnUnmanagedCombinedStatusIsNot() {
        String left = "CombinedStatus.control.kubestellar.io/shop/" + WEB + ".gone";
        String unmanaged = "CombinedStatus.control.kubestellar.io/shop/by.hand";
        hub.put(unmanaged, "{}");
        hub.put(
                left,
                "metadata: {ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, uid: %s}]}"
                        .formatted(WEB));
        hub.put(WEB, "metadata: {labels: %s}".formatted(COUNTED.formatted(1)));
        expectNo(left, "");
        expectNo(WEB, "/metadata/labels");
        assertThat(hub.amended).doesNotContain(unmanaged);
    }
}
