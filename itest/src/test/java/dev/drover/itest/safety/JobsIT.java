package dev.drover.itest.safety;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.Json;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.LedgerRefs;
import dev.drover.itest.support.NeedsProcessBackend;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.TestFleet;
import org.junit.jupiter.api.Test;

/** Tests that a Job is created at most once for each edge and hub UID. */
@NeedsProcessBackend
class JobsIT extends FleetTestBase {
    private static final String JOB =
            "spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}";

    private final ObjectRef job = new ObjectRef("batch/v1", "Job", ns, "migrate");

    private void finish(TestCluster edge) {
        String running = "--field-selector=status.phase=Running";
        eventually(() -> assertThat(edge.kubectl("-n", ns, "get", "pods", running, "-o", "name")
                        .orFail())
                .hasLineCount(1));
        String pod = edge.kubectl("-n", ns, "get", "pods", running, "-o", "name")
                .orFail()
                .strip();
        edge.kubectl(
                        "-n",
                        ns,
                        "patch",
                        pod,
                        "--subresource=status",
                        "--type=merge",
                        "-p",
                        "{\"status\": {\"phase\": \"Succeeded\", \"conditions\": null}}")
                .orFail();
        eventually(() -> assertThat(TestFleet.hasTrueCondition(edge.get(job), "Complete"))
                .isTrue());
    }

    private String ledger(TestCluster edge) {
        return edge.get(LedgerRefs.ofEdge(hub)).at("/data/jobs").asText();
    }

    private void remove(TestCluster cluster) {
        cluster.kubectl("-n", ns, "delete", "job", job.name()).orFail();
    }

    @Test
    void oneThatEndedCountsAfterItHasGoneAndOneThatVanishedIsAProblem() {
        hub.apply(job, JOB);
        propagate(EVERY_EDGE);
        awaitOn(job, edge1, edge2);
        finish(edge1);
        eventually(() -> assertThat(Json.parse(ledger(edge1))
                        .path("Job.batch/" + ns + "/migrate")
                        .has("end"))
                .isTrue());
        drover.kill();
        remove(edge1);
        remove(edge2);
        drover.start();
        eventually(() -> assertThat(awaitProblem(edge2, job, "NotReady")).contains("not seen to end"));
        letDroverCatchUp();
        assertThat(edgesHolding(job)).isEmpty();
        assertThat(TestFleet.hasTrueCondition(hub.get(job), "Complete")).isFalse();

        propagate(only(edge1));
        eventually(() ->
                assertThat(TestFleet.hasTrueCondition(hub.get(job), "Complete")).isTrue());
        remove(hub);
        eventually(() -> assertThat(ledger(edge1) + ledger(edge2)).doesNotContain(ns));
    }

    @Test
    void oneThatIsMadeAgainRunsAgainAndNeverShowsTheOldResult() {
        hub.apply(job, JOB);
        propagate(only(edge1));
        finish(edge1);
        awaitTrue(policy, "Ready");
        String uid = edge1.uid(job);
        remove(hub);
        hub.apply(job, JOB);
        eventually(() -> assertThat(edge1.uid(job)).isNotEqualTo(uid));
        awaitField(hub, job, "/status/active", "1");
        assertThat(TestFleet.hasTrueCondition(hub.get(job), "Complete")).isFalse();
    }

    @Test
    void oneThatTheEdgeRefusedIsCreatedOnceItMayBeEvenAfterARestart() {
        hub.apply(job, JOB);
        hub.apply(
                policy,
                "spec: {clusters: %s, objects: [%s], overrides: [%s]}"
                        .formatted(
                                only(edge1),
                                wholeNamespace,
                                "{objects: {kinds: [job]}, merge: {spec: {parallelism: -1}}}"));
        awaitProblem(edge1, job, "Rejected");
        eventually(() -> assertThat(ledger(edge1)).doesNotContain(ns));
        drover.kill();
        propagate(only(edge1));
        drover.start();
        awaitOn(job, edge1);
    }
}
