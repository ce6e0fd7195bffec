package dev.drover.edge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.Health;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PulseTest {
    private final AtomicLong now = new AtomicLong();
    private final Pulse pulse = new Pulse(now::get, Duration.ofSeconds(20));

    /** Fails probes until the edge is down, and returns the second at which that was. */
    private long secondsUntilDown(boolean probesHang, OptionalLong hubReachedSince) {
        Health health = Health.READY;
        while (!health.is(Health.State.DOWN)) {
            now.addAndGet(pulse.nextProbe(health).toNanos());
            now.addAndGet(probesHang ? pulse.timeout().toNanos() : 0);
            health = pulse.afterFailure(health, "Unreachable", "no answer", hubReachedSince);
        }
        return Duration.ofNanos(now.get()).toSeconds();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLostEdgeIsDownShortlyBeforeTheStatedTimeEvenIfProbesHang(boolean probesHang) {
        assertThat(secondsUntilDown(probesHang, OptionalLong.of(0))).isBetween(18L, 19L);
    }

    @Test
    void anEdgeThatOnlyThrottlesIsKeptForTwoMinutes() {
        now.set(Duration.ofSeconds(119).toNanos());
        assertThat(pulse.isMerelyThrottled()).isTrue();
        assertThat(pulse.timeout()).hasSeconds(10);
        now.set(Duration.ofSeconds(120).toNanos());
        assertThat(pulse.isMerelyThrottled()).isFalse();
        pulse.reached();
        assertThat(pulse.isMerelyThrottled()).isTrue();
    }

    @Test
    void silenceCountsOnlyWhileTheHubIsReached() {
        now.set(Duration.ofSeconds(100).toNanos());
        assertThat(pulse.afterFailure(Health.READY, "Unreachable", "", OptionalLong.empty())
                        .state())
                .isEqualTo(Health.State.SILENT);
        assertThat(secondsUntilDown(false, OptionalLong.of(now.get()))).isBetween(118L, 119L);
    }
}
