package dev.drover.itest.cli;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PullEdges;
import dev.drover.itest.support.process.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the {@code drover rollout} commands with a push canary and a pull edge. */
@Tag("slow")
@PullEdges(gateway = "edge-2")
class RolloutCommandsIT extends FleetTestBase {
    private static final String RBAC = "rbac.authorization.k8s.io";

    private ChildProcess.Exit rollout(Path kubeconfig, String command, String... flags) {
        List<Object> words = new ArrayList<>(List.of("rollout", command, ns, "--kubeconfig", kubeconfig));
        words.addAll(List.of(flags));
        return ChildProcess.drover(words, Map.of()).awaitExit();
    }

    private ChildProcess.Exit rollout(String command, String... flags) {
        return rollout(hub.kubeconfig(), command, flags);
    }

    private void release(String settingsOfRollout) {
        hub.apply(settings, Manifests.RED);
        hub.apply(
                policy,
                "spec: {clusters: %s, objects: [%s], rollout: {waves: [{matchLabels: {name: edge-1}}], %s}}"
                        .formatted(EVERY_EDGE, wholeNamespace, settingsOfRollout));
    }

    private static void assertFails(ChildProcess.Exit exit, String cause) {
        assertThat(exit.err()).hasLineCount(1).contains(cause);
        assertThat(exit.code()).isEqualTo(1);
    }

    @Test
    void eachCommandIsAboutWhatTheHubHoldsEvenWhileDroverIsDown() {
        release("");
        rollout("status").orFail();
        hub.apply(settings, Manifests.BLUE);
        hub.apply(new ObjectRef("v1", "Secret", ns, "db"), "stringData: {password: hunter2}");
        assertThat(rollout("status").orFail()).contains("revision 2 is rolled out");
        assertField(edge2, settings, "/data/colour", "blue");
        assertThat(rollout("history", "--revision", "2").orFail())
                .contains("-   colour: red", "+   colour: blue", "create Secret " + ns + "/db")
                .doesNotContain("password");

        assertThat(rollout("undo").orFail()).contains("revision 1", "Secret " + ns + "/db");
        assertFails(rollout("status"), "revision 2 was undone");
        awaitField(edge2, settings, "/data/colour", "red");

        drover.kill();
        assertThat(rollout("resume").orFail()).contains("is carried out later");
        hub.apply(settings.named("late"), Manifests.RED);
        assertFails(rollout("status", "--timeout", "1s"), "has yet to store");
        assertFails(rollout("undo"), "--revision 2");
        drover.start();
        assertThat(rollout("status").orFail()).contains("revision 3 is rolled out");
        assertField(edge2, settings, "/data/colour", "blue");
    }

    private String planSummary(Object... flags) {
        List<Object> words = new ArrayList<>(List.of("plan", "--summary", "--kubeconfig", hub.kubeconfig()));
        words.addAll(List.of(flags));
        return ChildProcess.drover(words, Map.of()).awaitExit().orFail();
    }

    private Path undoOfRevision2(Path folder) throws IOException {
        return Files.writeString(folder.resolve("undo.yaml"), """
                apiVersion: drover.dev/v1alpha1
                kind: RolloutRequest
                metadata: {name: %s, namespace: drover-system}
                spec: {policy: %1$s, action: Undo, revision: 2, to: 1}
                """.formatted(ns));
    }

    @Test
    void aPlanShowsAnUndoOnAPullEdgeWhoseAgentHasYetToAnswerTheLatestIndex(@TempDir Path folder) throws IOException {
        release("");
        rollout("status").orFail();
        hub.apply(settings, Manifests.BLUE);
        assertThat(rollout("status").orFail()).contains("revision 2 is rolled out");
        fleet.agent(edge2).kill();
        ObjectRef index = ObjectRef.ofIndex(edge2.name());
        JsonNode answered = hub.get(index);
        ObjectRef other = new ObjectRef("node.k8s.io/v1", "RuntimeClass", "", ns);
        applyForThisTest(hub, other, "handler: other");
        propagate(policy.named(ns + "-other"), only(edge2), "{kinds: [RuntimeClass], names: [%s]}".formatted(ns));
        eventually(() -> assertThat(hub.get(index)).isNotEqualTo(answered));
        drover.kill(); // It would soon report the edge as unreachable.

        assertThat(planSummary("-f", undoOfRevision2(folder), "--set", "drover.edge.unreachable-after=10m")
                        .lines())
                .contains("update ConfigMap " + ns + "/settings on edge-1, edge-2");
        fleet.restartAll();
    }

    @Test
    void aPlanShowsWhatAnUndoOrARepairWouldDo(@TempDir Path folder) throws IOException {
        hub.apply(settings.named("old"), Manifests.RED);
        release("");
        rollout("status").orFail();
        hub.apply(settings, Manifests.BLUE);
        hub.apply(settings.named("new"), Manifests.RED);
        hub.delete(settings.named("old"));
        assertThat(rollout("status").orFail()).contains("revision 2 is rolled out");
        assertThat(planSummary("-f", undoOfRevision2(folder)).lines())
                .contains(
                        "update ConfigMap " + ns + "/settings on edge-1, edge-2",
                        "delete ConfigMap " + ns + "/new on edge-1, edge-2",
                        "create ConfigMap " + ns + "/old on edge-1, edge-2");

        rollout("undo").orFail();
        awaitOn(settings.named("old"), edge1, edge2);
        awaitField(edge1, settings, "/data/colour", "red");
        awaitField(edge2, settings, "/data/colour", "red");
        drover.kill();
        edge1.delete(settings);
        assertThat(planSummary().lines())
                .contains("create ConfigMap " + ns + "/settings on edge-1; update on edge-2 (held)");
        drover.start();
    }

    @Test
    void aHaltedRolloutFailsAndItsFixDoesNot() {
        hub.apply(web, Manifests.deployment(1, "web:1"));
        release("deadline: 8s");
        rollout("status").orFail();
        hub.apply(web, Manifests.deployment(1, "web:broken"));
        assertFails(rollout("status"), "edge-1 missed the deadline");
        hub.apply(web, Manifests.deployment(1, "web:2"));
        assertThat(rollout("status").orFail()).contains("revision 3 is rolled out");
    }

    @Test
    void aHookThatWaitsIsApprovedLikeAWave() {
        release("approve: [2]");
        rollout("approve", "--wave", "2").orFail();
        rollout("status").orFail();
        assertFails(rollout("approve"), "no wave of " + ns + " waits");

        ObjectRef hook = settings.named("hook");
        hub.apply(hook, "metadata: {annotations: {helm.sh/hook: pre-upgrade}}");
        awaitField(hub, policy, "/status/rollout/waiting/reason", "Approval");
        assertThat(edgesHolding(hook)).containsExactly(edge1);
        rollout("approve").orFail();
        awaitOn(hook, edge1, edge2);
    }

    @Test
    void gettingThePolicyAndCreatingRequestsIsEnoughToApproveAndUndo(@TempDir Path folder) throws IOException {
        hub.apply(new ObjectRef("v1", "ServiceAccount", "default", ns), Manifests.EMPTY);
        applyForThisTest(hub, new ObjectRef(RBAC + "/v1", "ClusterRole", "", ns), """
                rules:
                  - {apiGroups: [drover.dev], resources: [propagations], verbs: [get]}
                  - {apiGroups: [drover.dev], resources: [rolloutrequests], verbs: [create]}
                """);
        applyForThisTest(hub, new ObjectRef(RBAC + "/v1", "ClusterRoleBinding", "", ns), """
                roleRef: {apiGroup: %s, kind: ClusterRole, name: %s}
                subjects: [{kind: ServiceAccount, namespace: default, name: %2$s}]
                """.formatted(RBAC, ns));
        String token = hub.kubectl("create", "token", ns).orFail().strip();
        Path approver = Files.writeString(
                folder.resolve("approver.yaml"),
                Files.readString(hub.kubeconfig()).replaceFirst("token:.*", "token: " + token));
        release("approve: [2]");
        awaitField(hub, policy, "/status/rollout/waiting/reason", "Approval");
        assertThat(rollout(approver, "approve").orFail()).contains("approve wave 2 for revision 1");
        awaitTrue(policy, "Ready");

        hub.apply(settings, Manifests.BLUE);
        assertThat(rollout(approver, "undo").orFail()).contains("undo revision 2");
        awaitTrue(policy, "RolledBack");
        awaitField(edge1, settings, "/data/colour", "red");
    }
}
