package dev.drover.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.core.HubObject;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class StatusRateLimiterTest {
    private static final HubObject WEB = web("one", 1);

    private long now;
    private final StatusRateLimiter rateLimiter = new StatusRateLimiter(() -> now);

    private static HubObject web(String uid, int generation) {
        return Fixtures.hubObject(
                "Deployment.apps/shop/web", "metadata: {uid: %s, generation: %d}".formatted(uid, generation));
    }

    private boolean isRestingAt(int second) {
        now = Duration.ofSeconds(second).toNanos();
        return rateLimiter.isPaused(WEB);
    }

    @Test
    void aPauseLastsAsLongAsWasAskedAndAtMostTenSeconds() {
        assertThat(isRestingAt(0)).isFalse();
        rateLimiter.recordStored(WEB, Duration.ofMillis(2500));
        assertThat(isRestingAt(2)).isTrue();
        assertThat(isRestingAt(3)).isFalse();
        rateLimiter.recordStored(WEB, Duration.ofHours(1));
        assertThat(isRestingAt(12)).isTrue();
        assertThat(isRestingAt(14)).isFalse();
    }

    @Test
    void anEditOrANewObjectEndsThePause() {
        rateLimiter.recordStored(WEB, Duration.ofSeconds(5));
        assertThat(rateLimiter.isPaused(web("one", 2))).isFalse();
        assertThat(rateLimiter.isPaused(web("two", 1))).isFalse();
    }

    @Test
    void noPauseFollowsAStatusThatIsReady() {
        rateLimiter.recordStored(WEB, Duration.ofSeconds(5));
        rateLimiter.recordStored(WEB, Duration.ZERO);
        assertThat(isRestingAt(0)).isFalse();
    }
}
