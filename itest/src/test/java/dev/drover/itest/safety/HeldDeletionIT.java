package dev.drover.itest.safety;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PullEdges;
import dev.drover.itest.support.TestCluster;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests that an EdgeCluster reports a held deletion only while the copy would really be deleted. */
@Tag("slow")
@PullEdges(gateway = "edge-2")
class HeldDeletionIT extends FleetTestBase {
    @Test
    void aNamespaceAndACrdAreNoLongerToBeDeletedOnceACopyNeedsThem() {
        defineGadgets(hub, Manifests.ANY_SCHEMA);
        propagate(policy, EVERY_EDGE, "{names: [%s, %s]}".formatted(ns, gadgets.name()));
        awaitTrue(policy, "Ready");
        hub.patch(policy, "spec: {suspend: true, objects: [{names: [%s]}]}".formatted(gadget.name()));
        for (TestCluster edge : fleet.edges) {
            eventually(() -> assertThat(objectsWithProblems(edge)).contains(namespace.toString(), gadgets.toString()));
        }

        hub.apply(gadget, Manifests.EMPTY);

        for (TestCluster edge : fleet.edges) {
            assertThat(awaitProblem(edge, gadget, "Held")).contains("would be created");
            eventually(() ->
                    assertThat(objectsWithProblems(edge)).doesNotContain(namespace.toString(), gadgets.toString()));
        }
        assertThat(edgesHolding(namespace)).containsExactly(edge1, edge2);
        assertThat(edgesHolding(gadgets)).containsExactly(edge1, edge2);
    }

    private List<String> objectsWithProblems(TestCluster edge) {
        return hub.get(ObjectRef.ofEdge(edge.name())).at("/status/problems").findValuesAsText("object");
    }
}
