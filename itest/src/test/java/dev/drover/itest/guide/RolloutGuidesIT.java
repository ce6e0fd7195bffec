package dev.drover.itest.guide;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.support.GuideTestBase;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.ObjectRef;
import org.junit.jupiter.api.Test;

/** Follows the guides to a canary, a stuck rollout and a rollback. */
public class RolloutGuidesIT extends GuideTestBase {
    private static final String OLD = "nginx:1.28-alpine";
    private static final String BROKEN = "nginx:broken";

    private final ObjectRef till = new ObjectRef("apps/v1", "Deployment", "till", "till");
    private final ObjectRef rollout = ObjectRef.ofPolicy("till");

    private void awaitWaitingFor(String edges) {
        awaitField(hub, rollout, "/status/rollout/waitingFor", edges);
    }

    @Test
    void aBadChangeStopsAtTheCanaryAcrossARestartAndIsRolledBack() {
        apply("canary.yaml");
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
        patch(rollout, "freeze.patch.yaml");
        awaitField(
                hub,
                rollout,
                "/status/observedGeneration",
                hub.get(rollout).at("/metadata/generation").asText());
        setImage(till, OLD);
        awaitProblem(rollout, edge1, "Held", "suspended");
        patch(rollout, "all-at-once.patch.yaml");
        hub.kubectl("-n", "till", "rollout", "status", "deploy/till", "--timeout=60s")
                .orFail();
        fleet.edges.forEach(edge -> awaitImage(edge, till, OLD));
        eventually(
                () -> assertThat(hub.get(rollout).path("status").has("rollout")).isFalse());
    }

    @Test
    void anEdgeThatHadSoakedBeforeARestartNeedNotAgain() {
        hub.apply(settings, Manifests.RED);
        hub.apply(
                policy,
                "spec: {clusters: %s, objects: [%s], rollout: {soak: 3s}}".formatted(EVERY_EDGE, wholeNamespace));
        awaitTrue(policy, "Ready");
        awaitField(hub, policy, "/status/rollout/waitingFor", "[]");
        String settled = hub.get(policy).at("/metadata/resourceVersion").asText();
        drover.restart();
        letDroverCatchUp();
        assertThat(hub.get(policy).at("/metadata/resourceVersion").asText()).isEqualTo(settled);
    }
}
