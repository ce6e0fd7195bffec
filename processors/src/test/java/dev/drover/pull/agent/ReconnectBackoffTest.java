package dev.drover.pull.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.LongSummaryStatistics;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ReconnectBackoffTest {
    private final Random random = new Random(7);

    private LongSummaryStatistics pauses(Duration renewal, int failures) {
        return LongStream.range(0, 1000)
                .map(agent -> {
                    ReconnectBackoff reconnectBackoff = new ReconnectBackoff(() -> 0, random, renewal);
                    IntStream.range(0, failures).forEach(each -> reconnectBackoff.failed());
                    return reconnectBackoff.remaining().toMillis();
                })
                .summaryStatistics();
    }

    @Test
    void aFleetThatLostTheHubTogetherComesBackApart() {
        LongSummaryStatistics first = pauses(Duration.ofSeconds(5), 1);
        assertThat(first.getMin()).isBetween(250L, 300L);
        assertThat(first.getMax()).isBetween(2400L, 2500L);
    }

    @Test
    void thePauseGrowsToTwoRenewalsOrHalfAMinute() {
        assertThat(pauses(Duration.ofSeconds(5), 100).getMax()).isBetween(9000L, 10_000L);
        assertThat(pauses(Duration.ofMinutes(5), 100).getMax()).isBetween(27_000L, 30_000L);
    }
}
