package dev.drover.delivery.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class DriftBackoffTest {
    private static long second(int n) {
        return Duration.ofSeconds(n).toNanos();
    }

    private static DriftBackoff at(int... seconds) {
        DriftBackoff driftBackoff = DriftBackoff.NONE;
        for (int each : seconds) {
            driftBackoff = driftBackoff.at(second(each));
        }
        return driftBackoff;
    }

    @Test
    void theFifthRepairInAMinuteStartsAPause() {
        assertThat(at(0, 1, 2, 3).isPaused(second(4))).isFalse();
        assertThat(at(0, 20, 40, 59, 61).isPaused(second(62))).isFalse();
        assertThat(at(0, 1, 2, 3, 4).isPaused(second(23))).isTrue();
        assertThat(at(0, 1, 2, 3, 4).isPaused(second(24))).isFalse();
    }

    @Test
    void itStaysContestedUntilARepairHasStoodForAMinute() {
        assertThat(at(0, 1, 2, 3, 4, 30, 60, 90, 120).isPaused(second(121))).isTrue();
        assertThat(at(0, 1, 2, 3, 4, 30, 91).isPaused(second(92))).isFalse();
    }
}
