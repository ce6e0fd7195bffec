package dev.drover.kube.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetryAfterThrottleTest {
    private final RetryAfterThrottle throttle = new RetryAfterThrottle(() -> 0);

    @ParameterizedTest
    @CsvSource({
        "7, 7",
        "0, 1",
        ", 1",
        "soon, 1",
        "-5, 1",
        "3600, 30",
        "99999999999999999999, 30",
        "'Thu, 1 Jan 1970 00:00:12 GMT', 12"
    })
    void thePauseIsAsAskedWithinLimits(String header, int seconds) {
        throttle.recordRetryAfter(header, Instant.EPOCH);
        assertThat(throttle.startPause("Too many requests")).isTrue();
        assertThat(throttle.remaining()).hasSeconds(seconds);
    }

    @Test
    void oneKindThatIsNotReadyPausesNoOther() {
        throttle.recordRetryAfter("30", Instant.EPOCH);
        assertThat(throttle.startPause("{\"message\":\"storage is (re)initializing\"}"))
                .isFalse();
        assertThat(throttle.remaining()).isZero();
    }
}
