package dev.drover.itest.delivery;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.support.FakeControllers;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.NeedsProcessBackend;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PullEdges;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.TestFleet;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests status that depends on what real API servers store, with one push edge and one pull edge. */
@NeedsProcessBackend
@PullEdges(gateway = "edge-2")
@Tag("slow")
class ReadinessIT extends FleetTestBase {
    @Test
    void aPendingClaimIsReadyOnlyWhileItWaitsForItsFirstConsumer() {
        // The sandbox binds no claim of this class.
        ObjectRef storageClass = new ObjectRef("storage.k8s.io/v1", "StorageClass", "", "broken");
        ObjectRef claim = new ObjectRef("v1", "PersistentVolumeClaim", ns, "data");
        hub.apply(claim, """
                metadata: {annotations: {drover.dev/on-removal: Delete}}
                spec: {storageClassName: broken, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
                """);
        propagate(EVERY_EDGE);
        fleet.edges.forEach(
                edge -> assertThat(awaitProblem(edge, claim, "NotReady")).contains("not Bound"));

        String delayed = "{provisioner: example.com/disk, volumeBindingMode: WaitForFirstConsumer}";
        fleet.edges.forEach(edge -> applyForThisTest(edge, storageClass, delayed));
        awaitTrue(policy, "Ready");

        JsonNode before = hub.get(policy);
        fleet.restartAll();
        letDroverCatchUp();
        assertThat(hub.get(policy)).isEqualTo(before);

        for (TestCluster edge : fleet.edges) {
            edge.patch(claim, "metadata: {annotations: {volume.kubernetes.io/selected-node: node-1}}");
            awaitProblem(edge, claim, "NotReady");
            FakeControllers.patchStatus(edge, claim, "{phase: Bound}");
        }
        awaitTrue(policy, "Ready");
    }

    @Test
    void whatNoEdgeHasTakenIsReconcilingAndAPolicyThatIsNotYetSeenIsNotCurrent() {
        hub.apply(service, Manifests.SERVICE);
        letDroverCatchUp(); // Only the policy is left to make the Service's status due.
        propagate("{selector: {matchLabels: {name: nowhere}}}");
        eventually(() -> assertThat(TestFleet.hasTrueCondition(hub.get(service), "Reconciling"))
                .isTrue());
        awaitTrue(policy, "Reconciling");

        propagate(EVERY_EDGE);
        awaitField(hub, service, "/status", "{loadBalancer: {}}");

        drover.kill();
        ObjectRef unseen = policy.named(ns + "-unseen");
        propagate(unseen, EVERY_EDGE, wholeNamespace);
        assertField(hub, unseen, "/status/observedGeneration", "-1");
    }

    @Test
    void aSingleStatusEditIsOverwrittenAndAControllerIsLeftAloneAlsoAfterARestart() {
        ObjectRef controllers = new ObjectRef("v1", "ConfigMap", "drover-system", "status-controllers");
        deleteLater(hub, controllers);
        hub.apply(web, Manifests.deployment());
        propagate(EVERY_EDGE);
        awaitReadyOnHub(1);
        for (String manager : List.of("kubectl-patch", "operator", "operator", "operator")) {
            claimReplicasAs(manager);
            awaitReadyOnHub(1);
        }

        claimReplicasAs("operator");
        awaitField(hub, controllers, "/data", "{Deployment.apps: operator}");
        fleet.restartAll();
        letDroverCatchUp();
        assertThat(readyOnHub()).isEqualTo(7);

        hub.delete(controllers);
        awaitReadyOnHub(1);
    }

    @Test
    void onceDroverHasOverwrittenARouteItKeepsTheStatusThoughTheRouteStillOwnsFields() {
        hub.apply(web, Manifests.deployment());
        propagate(EVERY_EDGE);
        awaitReadyOnHub(1);
        claimReplicasAs("route.removed");

        // This stands for Drover's write after 15 minutes. It must fall into a later second than the route's.
        AtomicInteger count = new AtomicInteger(1);
        eventually(() -> {
            patchStatusAs("drover", "{\"collisionCount\": %d}".formatted(count.incrementAndGet()));
            assertThat(readyOnHub()).isEqualTo(1);
        });
    }

    private void claimReplicasAs(String manager) {
        patchStatusAs(manager, "{\"collisionCount\": 1, \"replicas\": 7, \"readyReplicas\": 7}");
    }

    private void patchStatusAs(String manager, String status) {
        hub.kubectl(
                        "--namespace",
                        ns,
                        "patch",
                        "deployment/web",
                        "--subresource=status",
                        "--type=merge",
                        "--field-manager=" + manager,
                        "--patch={\"status\": " + status + "}")
                .orFail();
    }
}
