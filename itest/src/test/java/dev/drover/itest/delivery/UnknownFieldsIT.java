package dev.drover.itest.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.Ownership;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.PullEdges;
import dev.drover.itest.support.TestCluster;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests delivery to an edge whose schema is older than the hub's. */
@Tag("slow")
@PullEdges("edge-2")
class UnknownFieldsIT extends FleetTestBase {
    private static final String SCHEMA = """
            {type: object, properties: {%s size: {type: integer},
             parts: {type: array, items: {type: object, properties: {%1$s id: {type: string}}}}}}
            """;
    private static final String OLD = SCHEMA.formatted("");
    private static final String NEW = SCHEMA.formatted("shade: {type: string},");
    private static final String SPEC = "{size: %d, shade: red, parts: [{id: a, shade: blue}]}";

    private void propagateWith(String unknownFields) {
        hub.apply(
                policy,
                "spec: {clusters: %s, objects: [%s], unknownFields: %s}"
                        .formatted(EVERY_EDGE, wholeNamespace, unknownFields));
    }

    private List<Long> writesToGadgets() {
        return fleet.edges.stream().map(edge -> edge.writes("").get("gadgets")).toList();
    }

    @Test
    void underWarnACopyGoesWithoutThemUntilItsEdgeKnowsThem() {
        defineGadgets(hub, NEW);
        fleet.edges.forEach(edge -> defineGadgets(edge, OLD));
        hub.apply(gadget, "spec: " + SPEC.formatted(1));
        propagateWith("Reject");
        fleet.edges.forEach(
                edge -> assertThat(awaitProblem(edge, gadget, "Rejected")).contains("shade"));
        assertThat(edgesHolding(gadget)).isEmpty();

        propagateWith("Warn");
        awaitTrue(policy, "Ready");
        hub.apply(gadget, "spec: " + SPEC.formatted(2));
        for (TestCluster edge : fleet.edges) {
            awaitField(edge, gadget, "/spec", "{size: 2, parts: [{id: a}]}");
            assertThat(awaitProblem(edge, gadget, "Dropped")).contains("spec.parts[0].shade, spec.shade");
        }
        awaitTrue(policy, "Ready");
        assertThat(fleet.command("plan", "-o", "json")).doesNotContain(ns);

        List<Long> writes = writesToGadgets();
        fleet.restartAll();
        letDroverCatchUp();
        assertThat(writesToGadgets()).isEqualTo(writes);

        edge1.apply(gadgets, Manifests.gadgets(group, NEW));
        awaitField(edge1, gadget, "/spec", SPEC.formatted(2));
        assertThat(Ownership.annotation(edge1.get(gadget), Ownership.OMITTED)).isEmpty();

        propagateWith("Reject");
        assertThat(awaitProblem(edge2, gadget, "Rejected")).contains("shade");
    }
}
