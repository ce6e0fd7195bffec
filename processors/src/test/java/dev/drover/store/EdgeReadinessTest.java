package dev.drover.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.ServedHub;
import dev.drover.api.DroverDialect;
import dev.drover.model.Edge;
import dev.drover.model.Health;
import dev.drover.model.HubObject;
import dev.drover.model.Reason;
import dev.drover.status.Conditions;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** The condition Ready of an edge that answers, and cannot list a kind. */
class EdgeReadinessTest {
    private static final Listing FAILED = Listing.failed(Reason.FORBIDDEN, "the edge cannot list ConfigMap");

    private final ServedHub served = new ServedHub(new DroverDialect());

    @Test
    void anEdgeThatWasReadyStaysSoOnlyUntilTheFailureHasLasted() {
        list(FAILED);
        assertThat(reasonAfter("True")).isEqualTo("Connected");

        served.pass(Duration.ofSeconds(10));
        assertThat(reasonAfter("True")).isEqualTo("ListFailed");

        list(Listing.COMPLETE);
        assertThat(reasonAfter("False")).isEqualTo("Connected");
    }

    @Test
    void anEdgeThatWasNotReadyDoesNotLookReadyMeanwhile() {
        list(FAILED);
        assertThat(reasonAfter("False")).isEqualTo("ListFailed");
    }

    @Test
    void theTimeOfAnOutageDoesNotCount() {
        list(FAILED);
        served.store.edges().update("a", state -> state.connected(false));
        served.pass(Duration.ofSeconds(10));
        list(FAILED);

        assertThat(reasonAfter("True")).isEqualTo("Connected");
    }

    private void list(Listing listing) {
        EdgeState.Watched watched = new EdgeState.Watched("v1", false, listing);
        served.store
                .edges()
                .update("a", state -> state.connected(true).with(Health.READY).with(Fixtures.CONFIG_MAP, watched));
    }

    /** The reason that is written over a condition with this status. */
    private String reasonAfter(String previous) {
        HubObject edge = served.put(
                "EdgeCluster.drover.dev//a", "status: {conditions: [{type: Ready, status: '%s'}]}".formatted(previous));
        return Conditions.find(
                        new Reports(served.store)
                                .of(Edge.of(edge))
                                .toStatus(edge, Instant.EPOCH)
                                .orElseThrow(),
                        "Ready")
                .path("reason")
                .asText();
    }
}
