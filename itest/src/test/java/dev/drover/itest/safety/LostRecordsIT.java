package dev.drover.itest.safety;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static dev.drover.itest.support.Manifests.RED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.support.AsyncAssertions;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.LedgerRefs;
import dev.drover.itest.support.NeedsProcessBackend;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PullEdges;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.TestFleet;
import dev.drover.itest.support.process.AgentProcess;
import dev.drover.itest.support.process.FaultProxy;
import dev.drover.sandbox.Backup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests recovery when an edge loses its ledger, the hub loses its last changes, or an agent loses its credentials. */
@PullEdges("edge-2")
@NeedsProcessBackend
@Tag("slow")
class LostRecordsIT extends FleetTestBase {
    private static final String JOB = """
            spec:
              managedBy: example.com/test
              template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}""";

    private final ObjectRef job = new ObjectRef("batch/v1", "Job", ns, "migrate");
    private final ObjectRef secret = new ObjectRef("v1", "Secret", ns, "revoked");

    /** Completes the Job on both edges, and deletes it there as its {@code ttlSecondsAfterFinished} would. */
    private void runJobToItsEnd() {
        awaitOn(job, edge1, edge2);
        String status = TestCluster.yaml("""
                status:
                  startTime: "2026-01-01T00:00:00Z"
                  completionTime: "2026-01-01T00:00:01Z"
                  succeeded: 1
                  conditions:
                  - {type: SuccessCriteriaMet, status: "True"}
                  - {type: Complete, status: "True"}""").toString();
        for (TestCluster edge : fleet.edges) {
            edge.kubectl("-n", ns, "patch", "job", job.name(), "--subresource=status", "--type=merge", "-p", status)
                    .orFail();
        }
        eventually(() ->
                assertThat(TestFleet.hasTrueCondition(hub.get(job), "Complete")).isTrue());
        fleet.edges.forEach(edge -> edge.delete(job));
        awaitGone(job);
    }

    private String records(TestCluster edge) {
        return edge.get(LedgerRefs.ofEdge(hub)).at("/data/jobs").asText();
    }

    @Test
    void aLostLedgerLeavesNoOrphanAndRerunsNoJob() {
        fleet.edges.forEach(edge -> defineGadgets(edge, "{type: object}"));
        defineGadgets(hub, "{type: object}");
        hub.apply(gadget, "spec: {}");
        hub.apply(secret, "stringData: {a: b}");
        hub.apply(job, JOB);
        propagate(EVERY_EDGE);
        runJobToItsEnd();
        awaitOn(gadget, edge1, edge2);
        awaitOn(secret, edge1, edge2);

        drover.kill();
        fleet.agent(edge2).kill();
        fleet.edges.forEach(edge -> edge.delete(LedgerRefs.ofEdge(hub)));
        hub.delete(secret);
        hub.delete(gadgets);
        ObjectRef later = job.named("later");
        hub.apply(later, JOB);
        if (fleet.hasMailbox(edge2)) { // A gateway edge cannot be read while Drover is down.
            assertThat(fleet.command("plan")).contains("revoked").doesNotContain("migrate");
        }
        drover.start();
        fleet.startAgents();

        awaitGone(secret);
        awaitGone(gadget);
        awaitOn(later, edge1, edge2);
        fleet.edges.forEach(edge -> eventually(() -> assertThat(records(edge)).contains(hub.uid(job))));
        letDroverCatchUp();
        assertThat(edgesHolding(job)).isEmpty();
    }

    @Test
    void aRestoreThatLosesOnlyADeletionRevivesNothing() {
        hub.apply(settings, RED);
        hub.apply(secret, "stringData: {a: b}");
        propagate(EVERY_EDGE);
        awaitTrue(policy, "Ready");
        Backup backup = hub.backUp();
        hub.delete(secret);
        awaitGone(secret);
        expectBothEdgesHeldAfter(backup, secret);
    }

    @Test
    void aRestoreThatBringsBackAFinishedJobDoesNotRunItAgain() {
        hub.apply(job, JOB);
        propagate(EVERY_EDGE);
        runJobToItsEnd();
        letDroverCatchUp();
        Backup backup = hub.backUp();
        hub.delete(job);
        fleet.edges.forEach(edge -> eventually(() -> assertThat(records(edge)).doesNotContain(ns)));
        expectBothEdgesHeldAfter(backup, job);
    }

    private void expectBothEdgesHeldAfter(Backup backup, ObjectRef revived) {
        backup.restore();
        try {
            for (TestCluster edge : fleet.edges) {
                awaitTrue(ObjectRef.ofEdge(edge.name()), "HubBehind");
            }
            assertThat(awaitProblem(edge1, revived, "Held")).contains("would be created");
            assertThat(edgesHolding(revived)).isEmpty();
        } finally {
            fleet.command("release");
        }
    }

    @Test
    void aRefusedAgentChangesNothingAlsoAfterARestartWithoutTheHub(@TempDir Path folder) throws Exception {
        hub.apply(settings, RED);
        propagate(EVERY_EDGE);
        awaitTrue(policy, "Ready");
        AgentProcess agent = fleet.agent(edge2);
        ObjectRef cacheHead = new ObjectRef("v1", "Secret", "drover-system", "mailbox.edge-2");
        try (FaultProxy link = new FaultProxy(hub, folder)) {
            Path revoked = link.through(agent.credentials());
            Files.writeString(revoked, Files.readString(revoked).replaceFirst("\"token\":\"", "$0revoked"));
            agent.kill();
            edge2.patch(settings, "data: {colour: theirs}");
            agent.startAs(revoked);
            eventually(() -> assertThat(
                            edge2.get(cacheHead).at("/metadata/annotations").has("drover.dev/refused"))
                    .isTrue());

            agent.kill();
            link.cut();
            agent.clearLog();
            agent.startAs(revoked);
            eventually(() -> assertThat(agent.log()).contains("The hub refuses the agent's credentials"));
            AsyncAssertions.throughout(
                    Duration.ofSeconds(2), () -> assertField(edge2, settings, "/data/colour", "theirs"));
        }
        agent.start();
        awaitField(edge2, settings, "/data/colour", "red");
    }
}
