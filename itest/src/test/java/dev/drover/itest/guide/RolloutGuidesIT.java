package dev.drover.itest.guide;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.support.GuideTestBase;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.process.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows the guides to a canary, a stuck rollout, a rollback and a nightly rollout. */
public class RolloutGuidesIT extends GuideTestBase {
    private static final String OLD = "nginx:1.28-alpine";
    private static final String NEW = "nginx:1.29-alpine";
    private static final String IMAGE = "/spec/template/spec/containers/0/image";
    private static final String BROKEN = "nginx:broken";

    private final ObjectRef till = new ObjectRef("apps/v1", "Deployment", "till", "till");
    private final ObjectRef rollout = ObjectRef.ofPolicy("till");

    @AfterEach
    void removeTimeZones() {
        fleet.edges.forEach(edge -> setEdge(edge, "spec: {timeZone: null}"));
    }

    /** An earlier test may have used the example, and the hub takes a while to delete its Namespace. */
    private void applyAfresh(String file, ObjectRef workload) {
        ObjectRef home = ObjectRef.ofNamespace(workload.namespace());
        eventually(() -> assertThat(hub.has(home)).isFalse());
        awaitGone(home);
        apply(file);
    }

    private void awaitWaitingFor(String edges) {
        awaitField(hub, rollout, "/status/rollout/waitingFor", edges);
    }

    @Test
    void aBadChangeStopsAtTheCanaryAcrossARestartAndIsRolledBack() {
        applyAfresh("canary.yaml", till);
        awaitProblem(rollout, edge2, "Held", "wave 1 has no reachable edge");
        setEdge(edge1, "metadata: {labels: {ring: canary}}");
        awaitField(hub, rollout, "/status/copies/ready", "2");
        awaitWaitingFor("[edge-1]");
        assertThat(edgesHolding(till)).as("while the canary soaks").containsExactly(edge1);
        hub.patch(rollout, "spec: {rollout: {soak: 1s}}");
        awaitTrue(rollout, "Ready");
        awaitWaitingFor("[]");

        setImage(till, BROKEN);
        awaitWaitingFor("[edge-1]");
        long beforeRestart = hub.revision();
        drover.restart();
        letDroverCatchUp();
        awaitProblem(rollout, edge2, "Held", "waits for wave 1");
        assertThat(edge2.versionsLike(till, beforeRestart)).isEmpty();

        patch(rollout, "tolerate.patch.yaml");
        patch(ObjectRef.ofEdge(edge1.name()), "pass-by.patch.yaml");
        awaitProblem(rollout, edge2, "Held", "wave 1 has no reachable edge that is not suspended");
        setEdge(edge2, "metadata: {labels: {ring: canary}}");
        awaitImage(edge2, till, BROKEN);
        setEdge(edge1, "spec: {suspend: false}");

        hub.patch(rollout, "spec: {rollout: {soak: 1h}}");
        assertThat(fleet.command("rollout", "undo", "till")).contains("every edge is sent revision 1");
        fleet.edges.forEach(edge -> awaitImage(edge, till, OLD));
        assertField(hub, till, IMAGE, BROKEN);
    }

    @Test
    @Tag("slow")
    void aChangeThatMissesItsDeadlineIsRolledBackUntilItIsResumedOrFixed() {
        setEdge(edge1, "metadata: {labels: {ring: canary}}");
        applyAfresh("canary.yaml", till);
        patch(rollout, "auto-rollback.patch.yaml");
        hub.patch(rollout, "spec: {rollout: {soak: 1s, deadline: 8s}}");
        fleet.command("rollout", "status", "till");
        setImage(till, BROKEN);
        awaitTrue(rollout, "RolledBack");
        awaitImage(edge1, till, OLD);
        assertThat(fleet.command("rollout", "history", "till")).contains("undone", "target of the undo");

        fleet.command("rollout", "resume", "till");
        awaitImage(edge1, till, BROKEN);
        setImage(till, NEW);
        fleet.command("rollout", "status", "till");
        fleet.edges.forEach(edge -> assertField(edge, till, IMAGE, NEW));
    }

    @Test
    @Tag("slow")
    void aNightlyChangeWaitsForEachShopsWindowAndForItsApproval(@TempDir Path folder) throws IOException {
        ObjectRef kiosk = new ObjectRef("apps/v1", "Deployment", "kiosk", "kiosk");
        ObjectRef nightly = ObjectRef.ofPolicy("kiosk");
        Path manager = Files.writeString(
                folder.resolve("manager.yaml"),
                Files.readString(hub.kubeconfig())
                        .replaceFirst("( +)token:", "$1as: ann\n$1as-groups: [release-managers]\n$1token:"));
        setEdge(edge1, "{metadata: {labels: {ring: canary}}, spec: {timeZone: %s}}".formatted(zoneAtHour(2)));
        setEdge(edge2, "spec: {timeZone: %s}".formatted(zoneAtHour(12)));
        apply("approver.yaml");
        applyAfresh("nightly.yaml", kiosk);
        awaitField(hub, nightly, "/status/rollout/waiting/reason", "Approval");
        assertThat(fleet.command("status")).contains("waits for the approval of wave 2");

        List<Object> approve = List.of("rollout", "approve", "kiosk", "--revision", 1, "--kubeconfig", manager);
        ChildProcess.drover(approve, Map.of()).awaitExit().orFail();
        assertThat(fleet.command("rollout", "status", "kiosk", "--once")).contains("waits for a window", "m left)");
        assertThat(edgesHolding(kiosk)).containsExactly(edge1);
        setEdge(edge2, "spec: {timeZone: %s}".formatted(zoneAtHour(2)));
        fleet.command("rollout", "status", "kiosk");

        setEdge(edge2, "spec: {timeZone: %s}".formatted(zoneAtHour(12)));
        setImage(kiosk, NEW);
        assertThat(fleet.command("rollout", "approve", "kiosk", "--now", "--wave", 2))
                .contains("for revision 2");
        fleet.command("rollout", "status", "kiosk");
        fleet.edges.forEach(edge -> assertField(edge, kiosk, IMAGE, NEW));
    }

    /** A time zone in which it is now this hour. The sign in an Etc name is the opposite of the offset's. */
    private static String zoneAtHour(int hour) {
        int offset = Math.floorMod(hour - OffsetTime.now(ZoneOffset.UTC).getHour() + 12, 24) - 12;
        return "Etc/GMT%+d".formatted(-offset);
    }

    @Test
    void anEdgeThatHadSoakedBeforeARestartNeedNotAgain() {
        hub.apply(settings, Manifests.RED);
        hub.apply(
                policy,
                "spec: {clusters: %s, objects: [%s], rollout: {soak: 3s}}".formatted(EVERY_EDGE, wholeNamespace));
        awaitTrue(policy, "Ready");
        awaitField(hub, policy, "/status/rollout/waitingFor", "[]");
        awaitField(hub, policy, "/status/revisions/0/passed", "true");
        String settled = hub.get(policy).at("/metadata/resourceVersion").asText();
        drover.restart();
        letDroverCatchUp();
        assertThat(hub.get(policy).at("/metadata/resourceVersion").asText()).isEqualTo(settled);
    }
}
