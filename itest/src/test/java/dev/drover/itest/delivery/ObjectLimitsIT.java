package dev.drover.itest.delivery;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Json;
import dev.drover.core.ObjectLimits;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PullEdges;
import dev.drover.itest.support.TestCluster;
import dev.drover.kube.ApiResponse;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests objects at and past the limit of nesting depth, on a push edge and on a pull edge. */
@PullEdges(gateway = "edge-2")
@Tag("slow")
class ObjectLimitsIT extends FleetTestBase {
    private final ObjectRef other = gadget.named("other");

    /** The patch for an object that is so many levels deep in all, in maps or in lists. */
    private static JsonNode nested(String field, int levels, boolean inLists, int leaf) {
        String value = (inLists ? "[" : "{\"a\":").repeat(levels - 2) + leaf + (inLists ? "]" : "}").repeat(levels - 2);
        return Json.parse("{\"%s\": {\"deep\": %s}}".formatted(field, value));
    }

    @BeforeEach
    void deliverTwoGadgets() {
        String withStatus = Manifests.gadgets(group, Manifests.ANY_SCHEMA + ", status: " + Manifests.ANY_SCHEMA)
                .replace("storage: true", "storage: true\n      subresources: {status: {}}");
        for (TestCluster cluster : List.of(hub, edge1, edge2)) {
            applyForThisTest(cluster, gadgets, withStatus);
            eventually(() -> cluster.listLike(gadget));
        }
        hub.apply(gadget, "spec: {colour: red}");
        hub.apply(other, "spec: {colour: red}");
        propagate(EVERY_EDGE);
        awaitTrue(policy, "Applied");
    }

    @Test
    void anObjectAtTheLimitIsDeliveredAndOnePastItKeepsItsCopiesAndStopsNoOther() {
        for (boolean inLists : new boolean[] {true, false}) {
            JsonNode patch = nested("spec", ObjectLimits.MAX_DEPTH, inLists, 1);
            hub.patch(gadget, patch);
            fleet.edges.forEach(edge -> eventually(
                    () -> assertThat(edge.get(gadget).at("/spec/deep").equals(patch.at("/spec/deep")))
                            .isTrue()));
            awaitTrue(policy, "Applied");
        }
        hub.patch(gadget, nested("spec", 900, true, 2));
        drover.restart();
        hub.patch(other, "spec: {colour: blue}");

        for (TestCluster edge : fleet.edges) {
            awaitField(edge, other, "/spec/colour", "blue");
            assertThat(awaitProblem(edge, gadget, "RenderFailed")).contains("nested more than 500 levels deep");
            assertThat(edge.get(gadget).at("/spec/deep").isObject()).isTrue();
        }
        assertThat(fleet.command("plan").toString()).contains("nested more than 500 levels deep");
        assertThat(drover.log()).doesNotContain("StackOverflow", "cannot list");
    }

    private void reportStatus(int levels) {
        for (TestCluster edge : fleet.edges) {
            JsonNode patch = nested("status", levels, true, 1);
            ApiResponse response =
                    edge.write("PATCH", gadget.path() + "/status", "application/merge-patch+json", patch);
            assertThat(response.isOk()).as(response.message()).isTrue();
        }
    }

    @Test
    void aStatusAtTheLimitReturnsAndOnePastItIsThatCopysOwnProblem() {
        reportStatus(ObjectLimits.MAX_DEPTH);
        eventually(
                () -> assertThat(hub.get(gadget).at("/status/deep").isArray()).isTrue());

        reportStatus(900);

        for (TestCluster edge : fleet.edges) {
            assertThat(awaitProblem(edge, gadget, "NotReady")).contains("its status on the edge is nested more than");
        }
    }

    @Test
    void aDeepValueOnAnEdgeIsThatCopysOwnProblem() {
        fleet.edges.forEach(edge -> edge.patch(gadget, nested("spec", 900, false, 1)));
        hub.patch(other, "spec: {colour: blue}");

        for (TestCluster edge : fleet.edges) {
            awaitField(edge, other, "/spec/colour", "blue");
            assertThat(awaitProblem(edge, gadget, "NotReady")).contains("the copy on the edge is nested more than 500");
        }
    }
}
