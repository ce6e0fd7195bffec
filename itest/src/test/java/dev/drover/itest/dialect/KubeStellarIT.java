package dev.drover.itest.dialect;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Json;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PullEdges;
import dev.drover.itest.support.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests KubeStellar's kinds on one push edge and one pull edge. */
@PullEdges(gateway = "edge-2")
class KubeStellarIT extends KubeStellarTestBase {
    private static final String DEPLOYMENTS = "resources: [deployments]";

    @TempDir
    Path folder;

    @Test
    void copiesAreShapedForEachEdgeAndATemplateThatFailsLeavesThem() {
        ObjectRef properties = new ObjectRef("v1", "ConfigMap", "customization-properties", edge2.name());
        hub.apply(ObjectRef.ofNamespace(properties.namespace()), Manifests.EMPTY);
        applyForThisTest(hub, properties, "data: {paint: green}");
        applyForThisTest(hub, cluster(edge1), "metadata: {annotations: {paint: red}}");
        applyForThisTest(
                hub,
                new ObjectRef(CONTROL, "CustomTransform", "", ns),
                "spec: {apiGroup: '', resource: configmaps, remove: ['$.data[\"hub.only\"]']}");
        hub.apply(settings, """
                metadata: {annotations: {control.kubestellar.io/expand-templates: 'true'}}
                data: {hub.only: x, colour: '{{ .paint }} on {{ .clusterName }}'}""");
        hub.apply(service, """
                metadata: {annotations: {control.kubestellar.io/preserve: nodeport}}
                spec:
                  type: LoadBalancer
                  externalTrafficPolicy: Local
                  sessionAffinity: ClientIP
                  ports: [{port: 80}]""");
        bind(ALL, clause("apiGroup: ''"));
        awaitTrue(bindingPolicy, "Synced");
        assertField(edge1, settings, "/data", "{colour: red on edge-1}");
        assertField(edge2, settings, "/data", "{colour: green on edge-2}");
        for (TestCluster edge : fleet.edges) {
            assertField(
                    edge,
                    service,
                    "/spec/ports",
                    hub.get(service).at("/spec/ports").toString());
            assertField(edge, service, "/spec/sessionAffinity", "None");
        }

        hub.delete(properties);
        hub.patch(cluster(edge1), "metadata: {annotations: {paint: blue}}");
        awaitField(edge1, settings, "/data", "{colour: blue on edge-1}");
        awaitError(binding, settings + " on edge-2", "paint");
        fleet.restartAll();
        letDroverCatchUp();
        assertField(edge2, settings, "/data", "{colour: green on edge-2}");
    }

    private static ObjectRef cluster(TestCluster edge) {
        return new ObjectRef("cluster.open-cluster-management.io/v1", "ManagedCluster", "", edge.name());
    }

    @Test
    void withTheChartsRightsStatusReturnsARestartWritesNothingAndARequestEndsWhileDroverIsDown() throws IOException {
        Path account = chartsAccount(folder, "kubestellar");
        drover.startAs(account);
        applyForThisTest(hub, new ObjectRef(CONTROL, "StatusCollector", "", ns), """
                spec:
                  select:
                    - {name: edge, def: inventory.name}
                    - {name: ready, def: returned.status.readyReplicas}
                    - {name: time, def: propagation.lastReturnedUpdateTimestamp}
                    - {name: odd, def: "{'list': [null, 1.5, {'none': null}], 'none': null}"}""");
        hub.apply(web, Manifests.deployment(2, "web:1"));
        bind(ALL, clause(DEPLOYMENTS + ", wantMultiWECReportedState: true, statusCollectors: [" + ns + "]"));
        awaitReadyOnHub(2);
        awaitField(hub, web, "/metadata/labels", "{managed-by.kubestellar.io/multiwecstatus: 'true'}");
        ObjectRef combined = new ObjectRef(CONTROL, "CombinedStatus", ns, hub.uid(web) + "." + hub.uid(bindingPolicy));
        for (int row = 0; row < 2; row++) {
            TestCluster edge = fleet.edges.get(row);
            String columns = "/results/0/rows/" + row + "/columns/";
            awaitField(hub, combined, columns + "1", "{type: Number, float: '2'}");
            eventually(() -> assertField(hub, combined, columns + "2/string", statusTime(edge)));
        }
        assertField(
                hub, combined, "/results/0/rows/0/columns/3/object", "{list: [null, 1.5, {none: null}], none: null}");
        awaitTrue(bindingPolicy, "Ready");
        eventually(() -> assertField(
                hub,
                binding,
                "/spec/workload/namespaceScope/0/resourceVersion",
                hub.get(web).at("/metadata/resourceVersion").toString()));
        awaitNone(binding, "/status/errors");
        letDroverCatchUp();

        List<String> before = writes();
        drover.kill();
        drover.startAs(account);
        letDroverCatchUp();
        assertThat(writes()).isEqualTo(before);

        drover.kill();
        bind(ALL, clause(DEPLOYMENTS));
        drover.startAs(account);
        awaitNone(web, "/status");
        awaitNone(web, "/metadata/labels");
        awaitNone(combined, "");
        assertThat(edgesHolding(web)).containsExactly(edge1, edge2);
    }

    private String statusTime(TestCluster edge) {
        return edge.get(web)
                .at("/metadata/managedFields")
                .valueStream()
                .filter(entry -> entry.path("subresource").asText().equals("status"))
                .map(entry -> entry.path("time").toString())
                .findFirst()
                .orElseThrow();
    }

    private List<String> writes() {
        return writesOf("deployments", "bindings", "bindingpolicies", "combinedstatuses", "statuscollectors");
    }

    /** As reported in kubestellar/kubestellar#1596, where the singleton stayed for ever. */
    @Test
    void twoPlacementsThatShareANamespaceLeaveNothingBehind() {
        ObjectRef first = new ObjectRef("edge.kubestellar.io/v1alpha1", "Placement", "", ns);
        ObjectRef second = first.named(ns + "-singleton");
        ObjectRef everywhere = web.named("everywhere");
        hub.apply(everywhere, Manifests.deployment(0, "web:1"));
        hub.apply(web, Manifests.deployment());
        bind(first, "clusterSelectors: []", clause("objectNames: [everywhere]"), "{objectNames: [" + ns + "]}");
        bind(second, "wantSingletonReportedState: true", clause("objectNames: [web]"));
        hub.patch(second, "metadata: {finalizers: [placement.kubestellar.io/kscontroller]}");
        awaitOn(everywhere, edge1, edge2);
        awaitReadyOnHub(1);
        assertThat(edgesHolding(web)).containsExactly(edge1);
        String uid = edge1.uid(web);

        hub.delete(first);
        awaitGone(everywhere);
        awaitOn(namespace, edge1);
        assertThat(edge1.uid(web)).isEqualTo(uid);

        drover.kill();
        hub.delete(second);
        drover.start();
        awaitNone(second, "");
        awaitGone(namespace);
        awaitNone(web, "/status");
        awaitNone(web, "/metadata/labels");
    }

    @Test
    void deletingTheDialectsDefinitionsLeavesNoCopyAndNoLabel() {
        hub.apply(web, Manifests.deployment());
        bind(named(edge1), clause(DEPLOYMENTS + ", wantSingletonReportedState: true"));
        awaitField(hub, web, "/metadata/labels/kubestellar.io~1executing-count", "'1'");
        awaitReadyOnHub(1);
        drover.kill();
        removeDialect(fleet);
        assertThat(hub.get(web).at("/metadata/labels")).isEmpty();
        awaitNone(web, "/status");
        awaitGone(web);
    }

    @Test
    void theCommandsAndThePageKnowABindingPolicy() throws IOException {
        String name = "BindingPolicy/" + ns;
        hub.apply(settings, Manifests.RED);
        hub.apply(service, Manifests.SERVICE);
        bind(named(edge1), clause("resources: [configmaps]"));
        propagate(policy, only(edge1), "{namespaces: [%s], kinds: [Namespace]}".formatted(ns));
        awaitTrue(bindingPolicy, "Ready");

        assertThat(fleet.command("status")).containsPattern(name + " +True +1/1 +1/1 +edge-1");
        JsonNode explained = Json.parse(fleet.command("explain", "cm/settings", "-n", ns, "-o", "json"));
        assertThat(explained.at("/clusters/0/why").asText()).isEqualTo("by " + name);
        assertThat(explained.at("/clusters/1/ruledOut/0/field").asText()).isEqualTo("clusterSelectors");
        assertThat(fleet.command("explain", "svc/web", "-n", ns)).contains(name, "downsync[0].resources");
        assertThat(fleet.command("status", "--edge", edge1)).containsPattern(settings + " +Ready +" + name);
        eventually(() -> assertThat(
                        drover.get("/fleet.json").json().path("policies").findValuesAsText("name"))
                .containsExactly(name, ns));

        Path change = Files.writeString(folder.resolve("change.yaml"), """
                apiVersion: cluster.open-cluster-management.io/v1
                kind: ManagedCluster
                metadata: {name: edge-2, labels: {name: edge-1}}
                ---
                apiVersion: %s
                kind: CustomTransform
                metadata: {name: plain}
                spec: {apiGroup: '', resource: configmaps, remove: [$.data]}
                """.formatted(CONTROL));
        assertThat(Json.parse(fleet.command("plan", "-f", change, "-o", "json"))
                        .valueStream()
                        .filter(each -> each.path("object").asText().equals(settings.toString()))
                        .map(each -> each.path("cluster").asText() + " "
                                + each.path("action").asText()))
                .containsExactly("edge-1 update", "edge-2 create");
    }
}
