package dev.drover.itest;

import static dev.drover.itest.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.kube.http.KubeClientFactory;
import dev.drover.sandbox.Sandbox;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The sandbox as a user gets it. The fleets of the other tests keep their Jobs running. */
@NeedsProcesses
@Tag("slow")
class SandboxWorkloadsIT {
    @Test
    void anEdgeCompletesJobsAndBindsClaims() {
        Ref job = new Ref("batch/v1", "Job", "default", "migrate");
        Ref claim = new Ref("v1", "PersistentVolumeClaim", "default", "data");
        try (Sandbox sandbox = Sandbox.start(1);
                KubeClientFactory clients = new KubeClientFactory()) {
            Site edge = new Site(sandbox.edges().get(0), sandbox.kubectl(), clients);
            edge.apply(job, "spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}");
            edge.apply(claim, Bodies.CLAIM);
            eventually(() -> assertThat(Fleet.claims(edge.get(job), "Complete")).isTrue());
            eventually(() ->
                    assertThat(edge.get(claim).at("/status/phase").asText()).isEqualTo("Bound"));
        }
    }
}
