package dev.drover.itest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Readiness that depends on more than a copy's own status. One edge is in push mode and the other in pull mode. */
@NeedsProcesses
@Pull("edge-2")
@Tag("slow")
class ReadinessIT extends Scenario {
    @Test
    void aPendingClaimIsReadyOnlyWhileItWaitsForItsFirstConsumer() {
        // The sandbox binds no claim of this class.
        Ref storageClass = new Ref("storage.k8s.io/v1", "StorageClass", "", "broken");
        Ref claim = new Ref("v1", "PersistentVolumeClaim", ns, "data");
        hub.apply(claim, """
                metadata: {annotations: {drover.dev/on-removal: Delete}}
                spec: {storageClassName: broken, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
                """);
        propagate(EVERY_EDGE);
        fleet.edges.forEach(
                edge -> assertThat(awaitProblem(edge, claim, "NotReady")).contains("not Bound"));

        String delayed = "{provisioner: example.com/disk, volumeBindingMode: WaitForFirstConsumer}";
        fleet.edges.forEach(edge -> applyForNow(edge, storageClass, delayed));
        awaitTrue(policy, "Ready");

        JsonNode before = hub.get(policy);
        fleet.restartAll();
        letDroverCatchUp();
        assertThat(hub.get(policy)).isEqualTo(before);

        for (Site edge : fleet.edges) {
            edge.patch(claim, "metadata: {annotations: {volume.kubernetes.io/selected-node: node-1}}");
            awaitProblem(edge, claim, "NotReady");
            StandIns.report(edge, claim, "{phase: Bound}");
        }
        awaitTrue(policy, "Ready");
    }
}
