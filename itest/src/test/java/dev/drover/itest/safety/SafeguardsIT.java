package dev.drover.itest.safety;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static dev.drover.itest.support.Manifests.BLUE;
import static dev.drover.itest.support.Manifests.RED;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.support.AsyncAssertions;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.LedgerRefs;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.NeedsProcessBackend;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import dev.drover.sandbox.Backup;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Tests the brake, a restored hub and {@code --observe}, which keep a mistake on the hub from reaching the edges. */
class SafeguardsIT extends FleetTestBase {
    private final ObjectRef extra = settings.named("extra");

    private void awaitOnEdges(String condition, boolean holds) {
        for (TestCluster edge : fleet.edges) {
            eventually(() -> assertThat(fleet.isTrue(ObjectRef.ofEdge(edge.name()), condition))
                    .as("%s of %s", condition, edge)
                    .isEqualTo(holds));
        }
    }

    @Test
    void theBrakeOutlivesARestartAndAReleaseThatDroverMissedIsCarriedOut() {
        Object[] braked = {"--set=drover.brake.edges=1"};
        letDroverCatchUp(); // What earlier tests left goes first.
        hub.apply(settings, RED);
        propagate(EVERY_EDGE);
        awaitTrue(policy, "Applied");
        drover.start(braked);
        hub.delete(policy);
        awaitOnEdges("WithdrawalHeld", true);

        drover.kill();
        hub.apply(extra, RED);
        propagate(policy, EVERY_EDGE, "{names: [extra], namespaces: [" + ns + "]}");
        drover.start(braked);
        awaitTrue(policy, "Applied");
        AsyncAssertions.throughout(
                Duration.ofSeconds(4), () -> assertThat(edgesHolding(settings)).hasSize(2));
        awaitOnEdges("WithdrawalHeld", true);
        assertThat(fleet.command("status")).contains("the brake holds its deletion");

        drover.kill();
        assertThat(fleet.command("release")).contains("edge-1, edge-2");
        drover.start(braked);
        awaitGone(settings);
        awaitOnEdges("WithdrawalHeld", false);
    }

    @Test
    @NeedsProcessBackend
    void aRestoredHubChangesNoEdgeUntilItIsReleased() {
        hub.apply(settings, RED);
        propagate(EVERY_EDGE);
        awaitTrue(policy, "Applied");
        Backup backup = hub.backUp();
        hub.apply(settings, BLUE);
        hub.apply(extra, RED);
        awaitOn(extra, edge1, edge2);
        fleet.edges.forEach(edge -> awaitField(edge, settings, "/data/colour", "blue"));

        edge2.stop();
        backup.restore();
        try {
            awaitTrue(ObjectRef.ofEdge(edge1.name()), "HubBehind");
            drover.restart();
            edge2.start();
            awaitOnEdges("HubBehind", true);
            assertThat(awaitProblem(edge2, settings, "Held")).contains("would be updated");
            assertThat(awaitProblem(edge1, extra, "Held")).contains("would be deleted");
            fleet.edges.forEach(edge -> assertField(edge, settings, "/data/colour", "blue"));
        } finally {
            fleet.command("release");
        }
        awaitGone(extra);
        awaitField(edge2, settings, "/data/colour", "red");
        awaitOnEdges("HubBehind", false);
    }

    @Test
    void anObserverSaysWhatItWouldDoAndWritesNothingToAnEdge() {
        ObjectRef limits = new ObjectRef("v1", "LimitRange", ns, "limits");
        hub.apply(settings, RED);
        hub.apply(extra, RED);
        propagate(EVERY_EDGE);
        awaitTrue(policy, "Applied");
        drover.start("--observe");
        JsonNode ledger = edge1.get(LedgerRefs.ofEdge(hub));
        JsonNode copy = edge1.get(settings);
        edge1.apply(limits, Manifests.EMPTY);
        hub.apply(limits, Manifests.EMPTY);
        hub.apply(settings, "metadata: {annotations: {drover.dev/on-removal: Orphan}}");
        hub.delete(extra);

        assertThat(awaitProblem(edge1, settings, "Held")).contains("would be updated", "--observe");
        assertThat(awaitProblem(edge1, extra, "Held")).contains("would be deleted");
        assertThat(awaitProblem(edge2, limits, "Held")).contains("would be created");
        // A change that is held never reaches an agent, so nobody looks for what would stand in its way.
        awaitProblem(edge1, limits, fleet.isPull(edge1) ? "Held" : "Conflict");
        assertThat(edge1.get(LedgerRefs.ofEdge(hub))).isEqualTo(ledger);
        assertThat(edge1.get(settings)).isEqualTo(copy);
        assertThat(edgesHolding(extra)).hasSize(2);
    }
}
