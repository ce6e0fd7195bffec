package dev.drover.itest.dialect;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Json;
import dev.drover.core.Ownership;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PullEdges;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.TestFleet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests kcp's kinds, beside KubeStellar's, on one push edge and one pull edge. */
@PullEdges("edge-2")
@Tag("slow")
class KcpIT extends KubeStellarTestBase {
    private static final String SCHEDULING = "scheduling.kcp.io/v1alpha1";
    private static final String TARGETS = "{group: workload.kcp.io, version: v1alpha1, resource: synctargets}";
    private static final String STATE = "state.workload.kcp.io/";

    private final ObjectRef placement = new ObjectRef(SCHEDULING, "Placement", "", ns);
    private final ObjectRef volume = new ObjectRef("v1", "PersistentVolume", "", ns);

    @TempDir
    Path folder;

    @BeforeEach
    void installKcp() {
        install("kcp", "placements.scheduling.kcp.io");
    }

    @AfterAll
    static void removeKcp(TestFleet shared) {
        deleteDefinitions(shared, "kcp");
    }

    private static ObjectRef target(TestCluster edge) {
        return new ObjectRef("workload.kcp.io/v1alpha1", "SyncTarget", "", edge.name());
    }

    /** Returns its key. */
    private String offer(TestCluster edge, String annotations) {
        applyForThisTest(hub, target(edge), "metadata: {annotations: %s}".formatted(annotations));
        eventually(() -> assertThat(TestFleet.hasTrueCondition(hub.get(target(edge)), "Ready"))
                .isTrue());
        return Ownership.label(hub.get(target(edge)), "internal.workload.kcp.io/key");
    }

    private String placing(String locationSelectors) {
        return """
                spec:
                  locationResource: %s
                  locationSelectors: [%s]
                  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %s}}
                """.formatted(TARGETS, locationSelectors, ns);
    }

    private List<String> hubWrites() {
        return writesOf("deployments", "placements", "locations", "synctargets");
    }

    @Test
    void withTheChartsRightsWorkMovesFromPushToPullAndTheCommandsTellWhy() throws IOException {
        Path account = chartsAccount(folder, "kubestellar,kcp");
        drover.startAs(account);
        String first = offer(edge1, "{}");
        hub.apply(web, Manifests.deployment());
        hub.apply(settings, Manifests.RED);
        applyForThisTest(hub, placement, placing("{}"));
        ObjectRef namesake = new ObjectRef("edge.kubestellar.io/v1alpha1", "Placement", "", ns);
        bind(namesake, "clusterSelectors: [" + named(edge1) + "]", clause("resources: [configmaps]"));
        awaitReadyOnHub(1);
        String second = offer(edge2, "{}");
        awaitField(hub, web, "/metadata/labels", "{%s: Sync}".formatted(STATE + first));
        awaitField(hub, placement, "/status/copies/ready", "3");
        awaitTrue(namesake, "Ready");

        String name = "Placement.scheduling.kcp.io/" + ns;
        assertThat(fleet.command("status"))
                .containsPattern(name + " +True +3/3 +3/3 +edge-1")
                .containsPattern("(?m)^Placement/" + ns + " +True +1/1");
        JsonNode explained = Json.parse(fleet.command("explain", "deploy/web", "-n", ns, "-o", "json"));
        assertThat(explained.at("/clusters/0/why").asText()).isEqualTo("by " + name);
        assertThat(explained.at("/clusters/1/why").asText()).contains("takes one SyncTarget, and has edge-1");
        assertThat(drover.get("/fleet.json").json().path("policies").findValuesAsText("name"))
                .containsExactlyInAnyOrder(name, "Placement/" + ns);
        assertThat(hub.kubectl("get", "kcp").orFail())
                .containsPattern("edge-1 +True +" + first)
                .containsPattern("default +synctargets +2 +2")
                .containsPattern(ns + " +Bound +default +True");

        Path drain = Files.writeString(folder.resolve("drain.yaml"), """
                apiVersion: workload.kcp.io/v1alpha1
                kind: SyncTarget
                metadata: {name: edge-1}
                spec: {unschedulable: true, evictAfter: '2020-01-01T00:00:00Z'}
                """);
        assertThat(Json.parse(fleet.command("plan", "-f", drain, "-o", "json")))
                .filteredOn(each -> each.path("object").asText().equals(web.toString()))
                .map(each -> each.path("cluster").asText() + " "
                        + each.path("action").asText())
                .containsExactly("edge-1 delete", "edge-2 create");

        hub.kubectl("apply", "--filename", drain).orFail();
        awaitOn(web, edge2);
        awaitOn(settings, edge1, edge2);
        awaitField(hub, web, "/metadata/labels", "{%s: Sync}".formatted(STATE + second));
        awaitField(hub, placement, "/status/copies/ready", "3");
        awaitReadyOnHub(1);
        assertField(hub, web, "/metadata/generation", "1");

        letDroverCatchUp();
        List<String> before = hubWrites();
        drover.kill();
        drover.startAs(account);
        letDroverCatchUp();
        assertThat(hubWrites()).isEqualTo(before);
    }

    @Test
    void anIsolatedNamespaceOnAPullEdgeOutlastsARestartAndMovesWithANewTarget() {
        String isolation = "{drover.dev/namespaces: isolated}";
        offer(edge2, isolation);
        hub.apply(web, Manifests.deployment());
        applyForThisTest(hub, placement, placing("{}"));
        awaitReadyOnHub(1);
        ObjectRef first = isolatedWeb();
        String uid = edge2.uid(first);
        assertThat(edgesHolding(namespace)).isEmpty();

        fleet.restartAll();
        hub.apply(web, Manifests.deployment(2, "web:1"));
        awaitReadyOnHub(2);
        assertThat(edge2.uid(first)).isEqualTo(uid);
        assertThat(fleet.command("explain", "deploy/web", "-n", ns))
                .containsPattern("edge-2 +yes +Ready .*as " + first);

        drover.kill();
        hub.delete(target(edge2));
        hub.apply(target(edge2), "metadata: {annotations: %s}".formatted(isolation));
        drover.start();
        awaitGone(ObjectRef.ofNamespace(first.namespace()));
        ObjectRef second = isolatedWeb();
        awaitOn(second, edge2);
        awaitReadyOnHub(2);

        hub.delete(placement);
        awaitGone(second);
    }

    private ObjectRef isolatedWeb() {
        List<String> homes = edge2.listLike(namespace).stream()
                .filter(each ->
                        Ownership.annotation(each, "kcp.io/namespace-locator").contains(ns))
                .map(each -> each.at("/metadata/name").asText())
                .toList();
        assertThat(homes).hasSize(1);
        return new ObjectRef(web.apiVersion(), web.kind(), homes.get(0), web.name());
    }

    private void createVolume(ObjectRef ref, String labels, String handle) {
        applyForThisTest(edge1, ref, """
                metadata: {labels: %s}
                spec:
                  capacity: {storage: 1Gi}
                  accessModes: [ReadWriteOnce]
                  csi: {driver: disk.example.com, volumeHandle: %s}
                """.formatted(labels, handle));
    }

    @Test
    void mirrorsFollowTheEdgeThroughDowntimeAndGoWithTheDialect() throws IOException {
        Path account = chartsAccount(folder, "kubestellar,kcp");
        drover.startAs(account);
        String invitation = "{drover.dev/upsync: persistentvolumes}";
        String key = offer(edge1, invitation);
        offer(edge2, invitation);
        String labels = "{%s%s: Upsync, internal.workload.kcp.io/cluster: '%<s'}".formatted(STATE, key);
        ObjectRef brief = volume.named(ns + "-brief");
        ObjectRef halfLabelled = volume.named(ns + "-half");
        createVolume(halfLabelled, "{%s: Upsync}".formatted(STATE + key), "half");
        createVolume(brief, labels, "brief");
        createVolume(volume, labels, "one");
        applyForThisTest(hub, placement, placing("{matchLabels: {no: such}}, {}"));
        awaitField(hub, brief, "/spec/csi/volumeHandle", "brief");
        awaitField(hub, volume, "/spec/csi/volumeHandle", "one");
        awaitField(hub, target(edge2), "/status/conditions/2/reason", "PullMode");

        hub.patch(volume, """
                spec:
                  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Exists}]}]}}
                """);
        eventually(() -> assertThat(hub.get(volume).path("spec"))
                .isEqualTo(edge1.get(volume).path("spec")));

        drover.kill();
        edge1.delete(brief);
        edge1.delete(volume);
        List.of(brief, volume).forEach(this::awaitGone);
        createVolume(volume, labels, "two");
        edge1.patch(volume, "spec: {claimRef: {namespace: default, name: later}}");
        drover.startAs(account);
        awaitNone(brief, "");
        awaitField(hub, volume, "/spec/csi/volumeHandle", "two");
        eventually(() -> assertThat(hub.get(volume).path("status"))
                .isEqualTo(edge1.get(volume).path("status")));
        awaitField(hub, target(edge1), "/status/conditions/2/reason", "Upsynced");
        awaitField(hub, namespace, "/metadata/annotations", "{scheduling.kcp.io/placement: ''}");
        assertThat(hub.has(halfLabelled)).isFalse();

        hub.patch(ObjectRef.ofEdge(edge1.name()), "spec: {push: {secretName: absent}}");
        awaitField(hub, volume, "/status/reason", "Unreachable");
        assertField(hub, volume, "/status/phase", "Pending");
        hub.patch(ObjectRef.ofEdge(edge1.name()), "spec: {push: {secretName: %s}}".formatted(edge1.name()));
        eventually(() -> assertThat(hub.get(volume).path("status"))
                .isEqualTo(edge1.get(volume).path("status")));

        drover.kill();
        removeKcp(fleet);
        removeDialect(fleet);
        assertThat(hub.has(volume)).isFalse();
        assertThat(hub.get(namespace).path("metadata").toString()).doesNotContain("kcp.io");
        assertThat(edge1.has(volume)).isTrue();
    }
}
