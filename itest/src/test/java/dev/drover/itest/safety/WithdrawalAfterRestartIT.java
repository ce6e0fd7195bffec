package dev.drover.itest.safety;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.itest.support.AsyncAssertions;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PullEdges;
import dev.drover.itest.support.TestCluster;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests what a Drover that has just started withdraws from a push edge and a pull edge, and what it must not. */
@Tag("slow")
@PullEdges("edge-2")
class WithdrawalAfterRestartIT extends FleetTestBase {
    @Test
    void aRenamedPolicyThatIsSuspendedAndNarrowedWhileDroverIsDownKeepsItsCopies() {
        assumeTrue(fleet.hasMailbox(edge2), "only a mailbox stores what an absent agent has yet to learn");
        ObjectRef old = policy.named(ns + "-old");
        hub.apply(settings, Manifests.RED);
        propagate(old, EVERY_EDGE, wholeNamespace);
        awaitTrue(old, "Ready");
        fleet.agent(edge2).kill(); // So only the mailbox learns of the new name.
        propagate(EVERY_EDGE);
        ObjectRef work =
                new ObjectRef("work.open-cluster-management.io/v1", "ManifestWork", "drover-edge-edge-2", "any");
        AsyncAssertions.eventually(() -> {
            assertThat(edge1.get(settings).at("/metadata/annotations").toString())
                    .containsPattern("//" + ns + "[,\"]");
            assertThat(hub.listLike(work))
                    .flatMap(each ->
                            each.at("/spec/workload/manifests").valueStream().toList())
                    .isNotEmpty()
                    .allSatisfy(manifest -> assertThat(manifest.toString()).containsPattern("//" + ns + "[^-]"));
        });

        drover.kill();
        hub.delete(old);
        hub.patch(policy, "spec: {suspend: true, objects: [{namespaces: [%s], kinds: [Namespace]}]}".formatted(ns));
        drover.start();
        fleet.startAgents();
        for (TestCluster edge : fleet.edges) {
            AsyncAssertions.eventually(() -> assertThat(hub.get(ObjectRef.ofEdge(edge.name()))
                            .at("/status/problems")
                            .toString())
                    .contains("it would be deleted, but Propagation " + ns + " is suspended"));
        }
        assertThat(edgesHolding(settings)).containsExactly(edge1, edge2);
    }

    @Test
    void aNamespaceThatWasForcedAwayTakesItsCopiesAlong() {
        hub.apply(settings, Manifests.RED);
        propagate(EVERY_EDGE);
        awaitTrue(policy, "Ready");

        drover.kill();
        hub.delete(namespace); // The namespace controller waits 5 s before it deletes the contents.
        ObjectNode terminating = (ObjectNode) hub.get(namespace);
        terminating.putObject("spec").putArray("finalizers");
        hub.write("PUT", "/api/v1/namespaces/" + ns + "/finalize", "application/json", terminating)
                .orThrow();
        drover.start();

        awaitGone(namespace);
        assertThat(hub.has(settings))
                .as("the object that is left in the hub's etcd")
                .isTrue();
        hub.delete(policy);
        hub.apply(namespace, Manifests.EMPTY); // So that the clean-up can delete its contents.
    }
}
