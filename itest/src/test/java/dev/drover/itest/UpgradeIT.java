package dev.drover.itest;

import static dev.drover.itest.Bodies.RED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.Ownership;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a release that had no counter and no record of Jobs stored is taken as it is. */
@PushOnly("that release had no pull mode")
class UpgradeIT extends Scenario {
    @Test
    @NeedsProcesses
    void itsCopiesAreNotRewrittenAndItsJobsDoNotRunAgain() {
        Ref job = new Ref("batch/v1", "Job", ns, "migrate");
        List<Ref> copies = List.of(namespace, settings, job);
        hub.apply(settings, RED);
        hub.apply(
                job,
                "spec: {suspend: true,"
                        + " template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}");
        propagate(only(edge1));
        awaitTrue(policy, "Applied");

        drover.kill();
        String laterMarks = "{drover.dev/count: null, drover.dev/source-uid: null}";
        copies.forEach(ref -> edge1.patch(ref, "metadata: {annotations: " + laterMarks + "}"));
        edge1.patch(Ledgers.ofEdge(hub), "data: {jobs: null}");
        String uid = edge1.uid(job);
        drover.start();
        letDroverCatchUp();
        awaitTrue(policy, "Applied");
        assertThat(copies)
                .allSatisfy(ref -> assertThat(Ownership.annotation(edge1.get(ref), Ownership.COUNT))
                        .isEmpty());
        assertThat(edge1.uid(job)).isEqualTo(uid);

        edge1.delete(job);
        Waits.eventually(() -> assertThat(awaitProblem(edge1, job, "NotReady")).contains("not seen to end"));
    }
}
