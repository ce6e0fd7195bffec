package dev.drover.edge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.EdgeHealth;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EdgeHealthTrackerTest {
    private final AtomicLong now = new AtomicLong();
    private final EdgeHealthTracker healthTracker = new EdgeHealthTracker(now::get, Duration.ofSeconds(20));

    /** Fails probes until the edge is down, and returns the second at which that was. */
    private long secondsUntilDown(boolean probesHang, OptionalLong hubReachedSince) {
        EdgeHealth health = EdgeHealth.READY;
        while (!health.is(EdgeHealth.State.DOWN)) {
            now.addAndGet(healthTracker.nextProbeDelay(health).toNanos());
            now.addAndGet(probesHang ? healthTracker.timeout().toNanos() : 0);
            health = healthTracker.afterFailure(health, "Unreachable", "no answer", hubReachedSince);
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
        assertThat(healthTracker.tolerateThrottling()).isTrue();
        assertThat(healthTracker.timeout()).hasSeconds(10);
        now.set(Duration.ofSeconds(120).toNanos());
        assertThat(healthTracker.tolerateThrottling()).isFalse();
        healthTracker.recordSuccess();
        assertThat(healthTracker.tolerateThrottling()).isTrue();
    }

    @Test
    void silenceCountsOnlyWhileTheHubIsReached() {
        now.set(Duration.ofSeconds(100).toNanos());
        assertThat(healthTracker
                        .afterFailure(EdgeHealth.READY, "Unreachable", "", OptionalLong.empty())
                        .state())
                .isEqualTo(EdgeHealth.State.SILENT);
        assertThat(secondsUntilDown(false, OptionalLong.of(now.get()))).isBetween(118L, 119L);
    }
}
