package dev.drover.pull.hub;

import static dev.drover.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.EdgeHealth;
import dev.drover.pull.cache.ObservedAgentLease;
import java.time.Duration;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class AgentHealthTrackerTest {
    private long now;
    private final AgentHealthTracker healthTracker = new AgentHealthTracker(() -> now, Duration.ofSeconds(20));
    private OptionalLong syncedSince = OptionalLong.of(0);
    private EdgeHealth health = EdgeHealth.UNHEARD;
    private EdgeHealth reported = EdgeHealth.READY;
    private ObservedAgentLease lease;

    private static ObjectNode object(String holder, String renewTime) {
        return yaml("spec: {holderIdentity: %s, renewTime: '%s'}".formatted(holder, renewTime));
    }

    private EdgeHealth.State at(int seconds) {
        now = Duration.ofSeconds(seconds).toNanos();
        health = healthTracker.evaluate(health, lease, reported, syncedSince);
        return health.state();
    }

    private EdgeHealth.State renewedAt(int seconds, String holder) {
        lease = ObservedAgentLease.read(
                object(holder, "1970-01-01T00:00:00Z"),
                lease,
                OptionalLong.of(Duration.ofSeconds(seconds).toNanos()));
        return at(seconds);
    }

    @Test
    void aListedLeaseIsNoSignOfLifeWhateverTimeItGives() {
        lease = ObservedAgentLease.read(object("one", "2999-01-01T00:00:00Z"), null, OptionalLong.empty());
        assertThat(at(17)).isEqualTo(EdgeHealth.State.UNHEARD);
        assertThat(at(18)).isEqualTo(EdgeHealth.State.DOWN);
        assertThat(renewedAt(60, "one")).isEqualTo(EdgeHealth.State.READY);
    }

    @Test
    void anEdgeFallsSilentAfterTwoMissedRenewalsAndIsLostInTime() {
        renewedAt(100, "one");
        assertThat(at(112)).isEqualTo(EdgeHealth.State.READY);
        assertThat(healthTracker.nextCheck(health)).isEqualTo(Duration.ofMillis(500));
        assertThat(at(113)).isEqualTo(EdgeHealth.State.SILENT);
        assertThat(at(118)).isEqualTo(EdgeHealth.State.DOWN);
    }

    @Test
    void silenceCountsOnlyWhileTheMailboxesAreWatched() {
        renewedAt(0, "one");
        syncedSince = OptionalLong.empty();
        assertThat(at(600)).isEqualTo(EdgeHealth.State.SILENT);
        syncedSince = OptionalLong.of(Duration.ofSeconds(605).toNanos());
        assertThat(at(622)).isEqualTo(EdgeHealth.State.SILENT);
        assertThat(at(623)).isEqualTo(EdgeHealth.State.DOWN);
    }

    @Test
    void anAgentThatHasLostItsEdgeKeepsNothingAlive() {
        renewedAt(0, "one");
        reported = new EdgeHealth(EdgeHealth.State.SILENT, "Unreachable", "connection refused");
        assertThat(renewedAt(5, "one")).isEqualTo(EdgeHealth.State.SILENT);
        assertThat(renewedAt(18, "one")).isEqualTo(EdgeHealth.State.DOWN);
        assertThat(health.message()).isEqualTo("connection refused");
    }

    @Test
    void aRestartIsOneAgentAndAlternatingHoldersAreTwo() {
        renewedAt(0, "one");
        assertThat(renewedAt(5, "two")).isEqualTo(EdgeHealth.State.READY);
        renewedAt(6, "one");
        assertThat(health.reason()).isEqualTo("TwoAgents");
        assertThat(renewedAt(30, "one")).isEqualTo(EdgeHealth.State.READY);
    }

    @Test
    void aRestoredLeaseIsNoSecondAgent() {
        renewedAt(0, "one");
        renewedAt(5, "two");
        lease = ObservedAgentLease.read(object("one", "1970-01-01T00:00:00Z"), lease, OptionalLong.empty());
        assertThat(renewedAt(10, "two")).isEqualTo(EdgeHealth.State.READY);
    }
}
