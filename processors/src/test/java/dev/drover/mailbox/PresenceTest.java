package dev.drover.mailbox;

import static dev.drover.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Health;
import java.time.Duration;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class PresenceTest {
    private long now;
    private final Presence presence = new Presence(() -> now, Duration.ofSeconds(20));
    private OptionalLong followedSince = OptionalLong.of(0);
    private Health health = Health.UNHEARD;
    private Health said = Health.READY;
    private Lease lease;

    private static ObjectNode object(String holder, String renewTime) {
        return yaml("spec: {holderIdentity: %s, renewTime: '%s'}".formatted(holder, renewTime));
    }

    private Health.State at(int seconds) {
        now = Duration.ofSeconds(seconds).toNanos();
        health = presence.judge(health, lease, said, followedSince);
        return health.state();
    }

    private Health.State renewedAt(int seconds, String holder) {
        lease = Lease.read(
                object(holder, "1970-01-01T00:00:00Z"),
                lease,
                OptionalLong.of(Duration.ofSeconds(seconds).toNanos()));
        return at(seconds);
    }

    @Test
    void aListedLeaseIsNoSignOfLifeWhateverTimeItGives() {
        lease = Lease.read(object("one", "2999-01-01T00:00:00Z"), null, OptionalLong.empty());
        assertThat(at(17)).isEqualTo(Health.State.UNHEARD);
        assertThat(at(18)).isEqualTo(Health.State.DOWN);
        assertThat(renewedAt(60, "one")).isEqualTo(Health.State.READY);
    }

    @Test
    void anEdgeFallsSilentAfterTwoMissedRenewalsAndIsLostInTime() {
        renewedAt(100, "one");
        assertThat(at(112)).isEqualTo(Health.State.READY);
        assertThat(presence.nextLook(health)).isEqualTo(Duration.ofMillis(500));
        assertThat(at(113)).isEqualTo(Health.State.SILENT);
        assertThat(at(118)).isEqualTo(Health.State.DOWN);
    }

    @Test
    void silenceCountsOnlyWhileTheMailboxesAreFollowed() {
        renewedAt(0, "one");
        followedSince = OptionalLong.empty();
        assertThat(at(600)).isEqualTo(Health.State.SILENT);
        followedSince = OptionalLong.of(Duration.ofSeconds(605).toNanos());
        assertThat(at(622)).isEqualTo(Health.State.SILENT);
        assertThat(at(623)).isEqualTo(Health.State.DOWN);
    }

    @Test
    void anAgentThatHasLostItsEdgeKeepsNothingAlive() {
        renewedAt(0, "one");
        said = new Health(Health.State.SILENT, "Unreachable", "connection refused");
        assertThat(renewedAt(5, "one")).isEqualTo(Health.State.SILENT);
        assertThat(renewedAt(18, "one")).isEqualTo(Health.State.DOWN);
        assertThat(health.message()).isEqualTo("connection refused");
    }

    @Test
    void aRestartIsOneAgentAndTurnsAreTwo() {
        renewedAt(0, "one");
        assertThat(renewedAt(5, "two")).isEqualTo(Health.State.READY);
        renewedAt(6, "one");
        assertThat(health.reason()).isEqualTo("TwoAgents");
        assertThat(renewedAt(30, "one")).isEqualTo(Health.State.READY);
    }

    @Test
    void aRestoredLeaseIsNoSecondAgent() {
        renewedAt(0, "one");
        renewedAt(5, "two");
        lease = Lease.read(object("one", "1970-01-01T00:00:00Z"), lease, OptionalLong.empty());
        assertThat(renewedAt(10, "two")).isEqualTo(Health.State.READY);
    }
}
