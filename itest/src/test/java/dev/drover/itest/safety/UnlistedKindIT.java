package dev.drover.itest.safety;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static dev.drover.itest.support.Manifests.ANY_SCHEMA;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PullEdges;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.UnavailableApiServices;
import dev.drover.report.rules.Conditions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests a push edge and a pull edge that answer, but cannot list one of the kinds that they hold copies of. */
@Tag("slow")
@PullEdges(gateway = "edge-2")
class UnlistedKindIT extends FleetTestBase {
    private final ObjectRef gadgetApi = UnavailableApiServices.of("v1", group);

    @Test
    void neitherTheEdgesNorThePolicyAreReadyAndOtherKindsStillTravel() {
        defineGadgets(hub, ANY_SCHEMA);
        fleet.edges.forEach(edge -> defineGadgets(edge, ANY_SCHEMA));
        hub.apply(gadget, Manifests.EMPTY);
        hub.apply(settings, Manifests.RED);
        propagate(EVERY_EDGE);
        awaitTrue(policy, "Ready");

        fleet.edges.forEach(this::breakGadgetApi);
        fleet.restartAll();

        for (TestCluster edge : fleet.edges) {
            eventually(() -> assertThat(readiness(edge).toString()).contains("\"False\"", "ListFailed", "Gadget"));
            assertThat(awaitProblem(edge, gadget, "KindMissing")).contains("Gadget");
        }
        assertThat(fleet.isTrue(policy, "Ready")).isFalse();
        eventually(() -> assertThat(drover.get("/metrics").body().lines())
                .filteredOn(line -> line.startsWith("drover_edge_ready{"))
                .hasSize(2)
                .allMatch(line -> line.endsWith(" 0.0")));
        hub.apply(settings, Manifests.BLUE);
        fleet.edges.forEach(edge -> awaitField(edge, settings, "/data/colour", "blue"));

        fleet.edges.forEach(edge -> edge.delete(gadgetApi));
        fleet.awaitEdgesReady();
        awaitTrue(policy, "Ready");
    }

    /** Points the CRD's APIService at a Service that does not exist. The server makes it anew once it is deleted. */
    private void breakGadgetApi(TestCluster edge) {
        deleteLater(edge, gadgetApi);
        edge.patch(gadgetApi, """
                metadata: {labels: null}
                spec: {service: {namespace: %s, name: nobody}}
                """.formatted(ns));
        UnavailableApiServices.awaitUnavailable(edge, gadgetApi);
    }

    private JsonNode readiness(TestCluster edge) {
        return Conditions.find(hub.get(ObjectRef.ofEdge(edge.name())).path("status"), "Ready");
    }
}
