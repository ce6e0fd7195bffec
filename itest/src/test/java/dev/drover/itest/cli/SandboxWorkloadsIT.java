package dev.drover.itest.cli;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.NeedsProcessBackend;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.TestFleet;
import dev.drover.kube.http.KubeClientFactory;
import dev.drover.sandbox.Sandbox;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests the sandbox's simulated Jobs and claims, as a user gets them. Other tests' fleets keep their Jobs running. */
@NeedsProcessBackend
@Tag("slow")
class SandboxWorkloadsIT {
    @Test
    void anEdgeCompletesJobsAndBindsClaims() {
        ObjectRef job = new ObjectRef("batch/v1", "Job", "default", "migrate");
        ObjectRef claim = new ObjectRef("v1", "PersistentVolumeClaim", "default", "data");
        try (Sandbox sandbox = Sandbox.start(1);
                KubeClientFactory clients = new KubeClientFactory()) {
            TestCluster edge = new TestCluster(sandbox.edges().get(0), sandbox.kubectl(), clients);
            edge.apply(job, "spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}");
            edge.apply(claim, Manifests.CLAIM);
            eventually(() -> assertThat(TestFleet.hasTrueCondition(edge.get(job), "Complete"))
                    .isTrue());
            eventually(() ->
                    assertThat(edge.get(claim).at("/status/phase").asText()).isEqualTo("Bound"));
        }
    }
}
