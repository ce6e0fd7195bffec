package dev.drover.itest.delivery;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.support.FakeControllers;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PullEdges;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.TestFleet;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests Helm hooks that have ended on the hub, with edges that never had them. */
@PullEdges(gateway = "edge-2")
@Tag("slow")
class LateHooksIT extends FleetTestBase {
    private static final String JOB = """
            metadata: {annotations: {helm.sh/hook: %s}}
            spec:
              managedBy: example.com/test
              template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}""";
    private static final String COMPLETE = """
            {startTime: "2026-01-01T00:00:00Z", completionTime: "2026-01-01T00:00:01Z", succeeded: 1,
             conditions: [{type: SuccessCriteriaMet, status: "True"}, {type: Complete, status: "True"}]}""";
    private static final String FAILED = """
            {startTime: "2026-01-01T00:00:00Z", failed: 1,
             conditions: [{type: FailureTarget, status: "True"}, {type: Failed, status: "True"}]}""";

    private final ObjectRef wipe = new ObjectRef("batch/v1", "Job", ns, "wipe");
    private final ObjectRef migrate = wipe.named("migrate");
    private final ObjectRef testPod = new ObjectRef("v1", "Pod", ns, "test");

    @Test
    void aLatePullEdgeRunsOnlyTheInstallHook() {
        joinLate(edge1, edge2);
    }

    @Test
    void aLatePushEdgeRunsOnlyTheInstallHook() {
        joinLate(edge2, edge1);
    }

    private void joinLate(TestCluster first, TestCluster late) {
        hub.apply(wipe, JOB.formatted("pre-delete"));
        hub.apply(migrate, JOB.formatted("'post-install,pre-rollback'"));
        hub.apply(testPod, """
                metadata: {annotations: {helm.sh/hook: test}}
                spec: {restartPolicy: Never, containers: [{name: a, image: a}]}""");
        propagate(only(first));
        end(first, wipe, COMPLETE, "Complete");
        end(first, migrate, COMPLETE, "Complete");
        awaitField(hub, testPod, "/status/phase", "Running");
        FakeControllers.patchStatus(first, testPod, "{phase: Succeeded}");
        awaitField(hub, testPod, "/status/phase", "Succeeded");
        JsonNode result = hub.get(wipe).path("status");

        propagate(EVERY_EDGE);
        awaitOn(migrate, edge1, edge2);
        FakeControllers.patchStatus(late, migrate, COMPLETE);
        assertThat(edgesHolding(wipe)).containsExactly(first);
        awaitTrue(policy, "Ready");
        assertThat(edgesHolding(wipe)).containsExactly(first);
        assertThat(edgesHolding(testPod)).containsExactly(first);
        assertThat(hub.get(wipe).path("status")).isEqualTo(result);
        assertField(hub, testPod, "/status/phase", "Succeeded");
        assertThat(fleet.command("plan")).doesNotContain("wipe");
    }

    @Test
    void aHookThatFailsWhileAnAgentIsAwayLeavesItsMailbox() {
        fleet.agent(edge2).kill();
        hub.apply(wipe, JOB.formatted("pre-delete"));
        hub.apply(settings, Manifests.RED);
        propagate(EVERY_EDGE);
        awaitInMailbox(true);
        end(edge1, wipe, FAILED, "Failed");
        awaitInMailbox(false);

        fleet.startAgents();
        awaitOn(settings, edge1, edge2);
        awaitTrue(policy, "Applied");
        assertThat(edgesHolding(wipe)).containsExactly(edge1);
    }

    /** The hub does not show the orders of a gateway edge. */
    private void awaitInMailbox(boolean hasHook) {
        if (fleet.hasMailbox(edge2)) {
            eventually(() -> assertThat(hub.listLike(ObjectRef.ofWork("edge-2", 1))
                            .toString()
                            .contains("/" + ns + "/wipe"))
                    .as("the mailbox has the hook")
                    .isEqualTo(hasHook));
        }
    }

    private void end(TestCluster edge, ObjectRef job, String status, String condition) {
        awaitOn(job, edge);
        FakeControllers.patchStatus(edge, job, status);
        eventually(() ->
                assertThat(TestFleet.hasTrueCondition(hub.get(job), condition)).isTrue());
    }
}
