package dev.drover.hub;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.model.HubObject;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class PaceTest {
    private static final HubObject WEB = web("one", 1);

    private long now;
    private final Pace pace = new Pace(() -> now);

    private static HubObject web(String uid, int generation) {
        return Fixtures.hubObject(
                "Deployment.apps/shop/web", "metadata: {uid: %s, generation: %d}".formatted(uid, generation));
    }

    private boolean isRestingAt(int second) {
        now = Duration.ofSeconds(second).toNanos();
        return pace.isResting(WEB);
    }

    @Test
    void aRestLastsAsLongAsWasAskedAndAtMostTenSeconds() {
        assertThat(isRestingAt(0)).isFalse();
        pace.told(WEB, Duration.ofMillis(2500));
        assertThat(isRestingAt(2)).isTrue();
        assertThat(isRestingAt(3)).isFalse();
        pace.told(WEB, Duration.ofHours(1));
        assertThat(isRestingAt(12)).isTrue();
        assertThat(isRestingAt(14)).isFalse();
    }

    @Test
    void anEditAndANewObjectAreToldOfAtOnce() {
        pace.told(WEB, Duration.ofSeconds(5));
        assertThat(pace.isResting(web("one", 2))).isFalse();
        assertThat(pace.isResting(web("two", 1))).isFalse();
    }

    @Test
    void soIsTroubleAfterAStatusThatWasReady() {
        pace.told(WEB, Duration.ofSeconds(5));
        pace.told(WEB, Duration.ZERO);
        assertThat(isRestingAt(0)).isFalse();
    }
}
