package dev.drover.itest.cli;

import static dev.drover.itest.support.Manifests.RED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.Ownership;
import dev.drover.itest.support.AsyncAssertions;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.LedgerRefs;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.process.ChildProcess;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests that {@code unjoin} leaves nothing of Drover's on the edge, and nothing of the edge on the hub. */
@Tag("slow")
class UnjoinIT extends FleetTestBase {
    private void deliver() {
        hub.apply(settings, RED);
        propagate(EVERY_EDGE);
        awaitTrue(policy, "Applied");
    }

    private void assertLeft(TestCluster edge) {
        assertThat(hub.has(ObjectRef.ofEdge(edge.name()))).isFalse();
        assertThat(hub.has(new ObjectRef("v1", "Secret", Ownership.SYSTEM_NAMESPACE, edge.name())))
                .isFalse();
        assertThat(edge.has(LedgerRefs.ofEdge(hub))).isFalse();
        assertThat(edge.listLike(new ObjectRef("v1", "Secret", Ownership.SYSTEM_NAMESPACE, "")))
                .as("an agent's cache")
                .isEmpty();
        // A mailbox goes with its Namespace, which takes a while.
        AsyncAssertions.eventually(
                () -> assertThat(List.of(ObjectRef.ofIndex(edge.name()), ObjectRef.ofAgentLease(edge.name())))
                        .noneMatch(hub::has));
    }

    @Test
    void keepReleasesEveryCopyAndJoiningAgainTakesThemBack() {
        deliver();
        String uid = edge2.uid(settings);
        fleet.command("unjoin", edge2.name(), "--keep");
        assertLeft(edge2);
        for (ObjectRef ref : List.of(settings, namespace)) {
            assertThat(Ownership.owner(edge2.get(ref))).isEmpty();
            assertThat(Ownership.label(edge2.get(ref), Ownership.RELEASED_BY)).isNotEmpty();
        }

        fleet.join(edge2);
        AsyncAssertions.eventually(
                () -> assertThat(Ownership.owner(edge2.get(settings))).isPresent());
        assertThat(edge2.uid(settings)).isEqualTo(uid);
    }

    @Test
    void yesWithdrawsThemAndNeitherFlagDoesNothing() {
        deliver();
        ChildProcess.Exit refused = ChildProcess.drover(
                        List.of("unjoin", edge2.name(), "--kubeconfig", hub.kubeconfig()), Map.of())
                .awaitExit();
        assertThat(refused.code()).isEqualTo(2);
        assertThat(refused.err()).contains("--yes", "--keep");

        fleet.command("unjoin", edge2.name(), "--yes");
        assertLeft(edge2);
        assertThat(edgesHolding(settings)).containsExactly(edge1);
        assertThat(edgesHolding(namespace)).containsExactly(edge1);
    }
}
