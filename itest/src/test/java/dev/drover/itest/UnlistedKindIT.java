package dev.drover.itest;

import static dev.drover.itest.Bodies.ANY_SCHEMA;
import static dev.drover.itest.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.report.rules.Conditions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A push edge and a pull edge answer, but cannot list one of the kinds that they hold copies of. */
@Tag("slow")
@Pull("edge-2")
class UnlistedKindIT extends Scenario {
    private final Ref gadgetApi = ApiServices.of("v1", group);

    @Test
    void neitherTheEdgesNorThePolicyAreReadyAndOtherKindsStillTravel() {
        defineGadgets(hub, ANY_SCHEMA);
        fleet.edges.forEach(edge -> defineGadgets(edge, ANY_SCHEMA));
        hub.apply(gadget, Bodies.EMPTY);
        hub.apply(settings, Bodies.RED);
        propagate(EVERY_EDGE);
        awaitTrue(policy, "Ready");

        fleet.edges.forEach(this::breakGadgetApi);
        fleet.restartAll();

        for (Site edge : fleet.edges) {
            eventually(() -> assertThat(readiness(edge).toString()).contains("\"False\"", "ListFailed", "Gadget"));
            assertThat(awaitProblem(edge, gadget, "KindMissing")).contains("Gadget");
        }
        assertThat(fleet.isTrue(policy, "Ready")).isFalse();
        eventually(() -> assertThat(drover.get("/metrics").body().lines())
                .filteredOn(line -> line.startsWith("drover_edge_ready{"))
                .hasSize(2)
                .allMatch(line -> line.endsWith(" 0.0")));
        hub.apply(settings, Bodies.BLUE);
        fleet.edges.forEach(edge -> awaitField(edge, settings, "/data/colour", "blue"));

        fleet.edges.forEach(edge -> edge.delete(gadgetApi));
        fleet.awaitEdgesReady();
        awaitTrue(policy, "Ready");
    }

    /** Points the CRD's APIService at a Service that does not exist. The server makes it anew once it is deleted. */
    private void breakGadgetApi(Site edge) {
        deleteLater(edge, gadgetApi);
        edge.patch(gadgetApi, """
                metadata: {labels: null}
                spec: {service: {namespace: %s, name: nobody}}
                """.formatted(ns));
        ApiServices.awaitUnavailable(edge, gadgetApi);
    }

    private JsonNode readiness(Site edge) {
        return Conditions.find(hub.get(Ref.ofEdge(edge.name())).path("status"), "Ready");
    }
}
