package dev.drover.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.InMemoryHubState;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HubObject;
import dev.drover.core.ProblemReason;
import dev.drover.dialect.drover.DroverDialect;
import dev.drover.report.rules.Conditions;
import dev.drover.state.CacheSyncState;
import dev.drover.state.EdgeState;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** The condition Ready of an edge that answers, and cannot list a kind. */
class EdgeReadinessTest {
    private static final CacheSyncState FAILED =
            CacheSyncState.failed(ProblemReason.FORBIDDEN, "the edge cannot list ConfigMap");

    private final InMemoryHubState served = new InMemoryHubState(new DroverDialect());

    @Test
    void anEdgeThatWasReadyStaysSoOnlyUntilTheFailureHasLasted() {
        list(FAILED);
        assertThat(reasonAfter("True")).isEqualTo("Connected");

        served.pass(Duration.ofSeconds(10));
        assertThat(reasonAfter("True")).isEqualTo("ListFailed");

        list(CacheSyncState.COMPLETE);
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
        served.wiring.edgeStates.markDisconnected("a");
        served.pass(Duration.ofSeconds(10));
        list(FAILED);

        assertThat(reasonAfter("True")).isEqualTo("Connected");
    }

    private void list(CacheSyncState listing) {
        EdgeState.Watched watched = new EdgeState.Watched("v1", false, listing);
        served.wiring.edgeStates.recordListing("a", Fixtures.CONFIG_MAP, watched);
        served.wiring.edgeStates.markConnected("a");
    }

    /** The reason that is written over a condition with this status. */
    private String reasonAfter(String previous) {
        HubObject edge = served.put(
                "EdgeCluster.drover.dev//a", "status: {conditions: [{type: Ready, status: '%s'}]}".formatted(previous));
        return Conditions.find(
                        served.wiring
                                .reports
                                .of(EdgeClusterSpec.of(edge))
                                .toStatus(edge, Instant.EPOCH)
                                .orElseThrow(),
                        "Ready")
                .path("reason")
                .asText();
    }
}
