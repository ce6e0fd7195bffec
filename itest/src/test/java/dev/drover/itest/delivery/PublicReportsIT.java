package dev.drover.itest.delivery;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static dev.drover.itest.support.Manifests.ANY_SCHEMA;
import static dev.drover.itest.support.Manifests.BLUE;
import static dev.drover.itest.support.Manifests.RED;
import static dev.drover.itest.support.Manifests.deployment;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.NeedsProcessBackend;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.TestFleet;
import dev.drover.itest.support.UnavailableApiServices;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Replays failures that were reported against KubeStellar and kcp, and that Drover must not have. */
@Tag("slow")
class PublicReportsIT extends FleetTestBase {
    /** Reported as kubestellar/kubestellar#1596. */
    @Test
    @NeedsProcessBackend
    void overlappingPoliciesThatAreDeletedInTurnLeaveNothingBehind() {
        ObjectRef narrow = policy.named(ns + "-narrow");
        hub.apply(web, deployment());
        hub.apply(settings, RED);
        propagate(EVERY_EDGE);
        propagate(narrow, only(edge2), "{namespaces: [%s], kinds: [Deployment]}".formatted(ns));
        awaitTrue(policy, "Applied");
        awaitTrue(narrow, "Applied");
        List<String> shared = List.of(edge2.uid(namespace), edge2.uid(web));

        hub.delete(policy);
        awaitGone(settings);
        awaitOn(namespace, edge2);
        assertThat(List.of(edge2.uid(namespace), edge2.uid(web))).isEqualTo(shared);

        hub.delete(narrow);
        awaitGone(web);
        awaitGone(namespace);
    }

    /** Reported as kubestellar/kubestellar#1596. */
    @Test
    @NeedsProcessBackend
    void whatIsDeletedWhileDroverIsDownIsWithdrawnWhenItIsBack() {
        ObjectRef configuration = policy.named(ns + "-configuration");
        ObjectRef kept = settings.named("kept");
        hub.apply(web, deployment());
        hub.apply(settings, RED);
        hub.apply(kept, RED);
        propagate(policy, EVERY_EDGE, "{namespaces: [%s], kinds: [Deployment]}".formatted(ns));
        propagate(configuration, EVERY_EDGE, "{namespaces: [%s], kinds: [ConfigMap]}".formatted(ns));
        awaitTrue(configuration, "Applied");
        awaitReadyOnHub(1);
        String uid = edge1.uid(kept);

        drover.kill();
        hub.delete(policy);
        hub.delete(settings);
        drover.start();

        awaitGone(web);
        awaitGone(settings);
        awaitReadyOnHub(0);
        assertThat(edge1.uid(kept)).isEqualTo(uid);
    }

    /** Reported as kcp-dev/kcp#1682. */
    @Test
    @NeedsProcessBackend
    void statusIsClearedWhenPolicyAndEdgeWentWhileDroverWasDown() {
        hub.apply(web, deployment());
        propagate(only(edge1));
        awaitTrue(web, "Available");
        awaitReadyOnHub(1);

        drover.kill();
        hub.delete(policy);
        hub.delete(ObjectRef.ofEdge(edge1.name()));
        drover.start();

        awaitReadyOnHub(0);
        assertThat(TestFleet.hasTrueCondition(hub.get(web), "Available")).isFalse();
        assertThat(edgesHolding(web)).as("a forgotten edge is not touched").containsExactly(edge1);
    }

    /** Reported as kcp-dev/kcp#1682. */
    @Test
    @NeedsProcessBackend
    void aCordonedEdgeKeepsItsWorkAndADrainedOneNoLongerLooksReady() {
        hub.apply(web, deployment());
        propagate(policy, only(edge1), "{namespaces: [%s], kinds: [Deployment]}".formatted(ns));
        awaitReadyOnHub(1);

        fleet.command("cordon", edge1.name());
        awaitTrue(ObjectRef.ofEdge(edge1.name()), "Ready");
        ObjectRef later = policy.named(ns + "-later");
        hub.apply(settings, RED);
        propagate(later, EVERY_EDGE, "{namespaces: [%s], kinds: [ConfigMap]}".formatted(ns));
        awaitTrue(later, "Applied");
        assertThat(edgesHolding(settings)).containsExactly(edge2);
        hub.patch(web, "spec: {replicas: 2}");
        awaitReadyOnHub(2);

        fleet.command("drain", edge1.name(), "--wait");
        assertThat(edgesHolding(web)).isEmpty();
        awaitReadyOnHub(0);
        assertThat(TestFleet.hasTrueCondition(hub.get(web), "Available")).isFalse();

        fleet.command("uncordon", edge1.name());
        awaitReadyOnHub(2);
    }

    /** Reported as kcp-dev/kcp#1682. */
    @Test
    @NeedsProcessBackend
    void aLostEdgeIsNotReadyHoldsUpNoOtherAndCatchesUpWhenItIsBack() {
        ObjectRef obsolete = settings.named("obsolete");
        hub.apply(web, deployment());
        hub.apply(settings, RED);
        hub.apply(obsolete, RED);
        propagate(EVERY_EDGE);
        awaitTrue(policy, "Ready");
        awaitReadyOnHub(1);

        edge1.stop();
        hub.apply(settings, BLUE);
        hub.delete(obsolete);
        awaitField(edge2, settings, "/data/colour", "blue");
        eventually(() -> assertThat(edge2.has(obsolete)).isFalse());
        awaitProblem(edge1, web, "Unreachable");
        awaitReadyOnHub(0);
        eventually(() -> assertThat(TestFleet.hasTrueCondition(hub.get(ObjectRef.ofEdge(edge1.name())), "Ready"))
                .isFalse());

        edge1.start();
        awaitField(edge1, settings, "/data/colour", "blue");
        awaitGone(obsolete);
        awaitReadyOnHub(1);
    }

    /** Reported as kcp-dev/contrib-tmc#124. */
    @Test
    @NeedsProcessBackend
    void aDeadEdgeThatIsDeletedLeavesNoTraceOnTheHub() {
        hub.apply(web, deployment());
        propagate(ANY_ONE_EDGE);
        awaitReadyOnHub(1);
        assertThat(edgesHolding(web)).hasSize(1);
        TestCluster dead = edgesHolding(web).get(0);
        TestCluster heir = dead == edge1 ? edge2 : edge1;

        dead.stop();
        hub.delete(ObjectRef.ofEdge(dead.name()));
        assertThat(hub.has(ObjectRef.ofEdge(dead.name())))
                .as("its deletion hangs")
                .isFalse();
        awaitField(heir, web, "/status/readyReplicas", "1");
        awaitTrue(policy, "Ready");
        awaitReadyOnHub(1);
        eventually(() -> assertThat(hub.get(policy) + " " + hub.get(web)).doesNotContain(dead.name()));

        dead.start();
        fleet.join(dead);
        awaitOn(web, heir);
    }

    /** Reported as kcp-dev/contrib-tmc#24. */
    @Test
    @NeedsProcessBackend
    void aKindThatAnEdgeLacksOrAnApiThatIsBrokenDisturbsNoOtherCopy() {
        hub.apply(web, deployment());
        propagate(EVERY_EDGE);
        awaitTrue(policy, "Ready");
        List<String> before = List.of(edge1.uid(namespace), edge1.uid(web));

        defineGadgets(hub, ANY_SCHEMA);
        hub.apply(gadget, "spec: {watts: 40}");
        breakDiscovery(hub);
        breakDiscovery(edge1);
        awaitProblem(edge1, gadget, "KindMissing");
        drover.restart();
        letDroverCatchUp();
        assertThat(List.of(edge1.uid(namespace), edge1.uid(web))).isEqualTo(before);

        defineGadgets(edge1, ANY_SCHEMA);
        awaitOn(gadget, edge1);
    }

    /** Registers an API whose Service does not exist. */
    private void breakDiscovery(TestCluster cluster) {
        ObjectRef broken = UnavailableApiServices.of("v1", "broken." + group);
        applyForThisTest(cluster, broken, UnavailableApiServices.body(broken, service.named("nobody")));
    }

    /** Reported as kcp-dev/kcp#2278. */
    @Test
    void everyFieldArrivesOrTheEdgeThatLacksOneIsReported() {
        String spec = """
                {watts: 40, serial: 9007199254740993, dim: 0.25, lit: "no", spare: false, bulbs: [{tags: []}, {}]}""";
        defineGadgets(hub, ANY_SCHEMA);
        defineGadgets(edge1, ANY_SCHEMA);
        defineGadgets(edge2, "{type: object, properties: {watts: {type: integer}}}");
        hub.apply(gadget, "spec: " + spec);
        hub.apply(settings, RED);
        propagate(EVERY_EDGE);

        awaitField(edge1, gadget, "/spec", spec);
        assertThat(awaitProblem(edge2, gadget, "Rejected")).containsAnyOf("serial", "dim", "lit", "spare", "bulbs");
        awaitOn(settings, edge1, edge2);
        assertThat(edgesHolding(gadget)).containsExactly(edge1);
    }

    /** Reported as kcp-dev/kcp#2278. */
    @Test
    @NeedsProcessBackend
    void aFieldThatAnEdgeAcceptsAndDoesNotStoreIsReportedAlsoAfterARestart() {
        hub.apply(web, deployment());
        hub.patch(web, """
                spec:
                  template:
                    spec:
                      os: {name: linux}
                      containers: [{name: main, image: "web:1", lifecycle: {stopSignal: SIGQUIT}}]
                """);
        propagate(only(edge1));
        assertThat(awaitProblem(edge1, web, "Dropped")).contains("containers[0].lifecycle");
        awaitField(edge1, web, "/status/readyReplicas", "1");
        long writes = edge1.writes("").get(web.plural());

        drover.restart();
        letDroverCatchUp();

        assertThat(awaitProblem(edge1, web, "Dropped")).contains("containers[0].lifecycle");
        assertThat(readyOnHub()).isZero();
        assertThat(TestFleet.hasTrueCondition(hub.get(policy), "Ready")).isFalse();
        assertThat(edge1.writes("").get(web.plural())).as("writes of the copy").isEqualTo(writes);
    }
}
