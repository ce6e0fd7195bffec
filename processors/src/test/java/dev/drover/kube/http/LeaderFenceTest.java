package dev.drover.kube.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class LeaderFenceTest {
    private long second;
    private Instant time = Instant.EPOCH;
    private final LeaderFence fence =
            new LeaderFence(() -> Duration.ofSeconds(second).toNanos(), () -> time);

    @Test
    void theFenceIsOpenForTenSecondsFromWhenARenewalWasSentAndThenNeverAgain() {
        assertThat(fence.isOpen()).isFalse();
        LeaderFence.Moment sent = fence.now();
        second = 9;
        fence.renewed(sent);
        assertThat(fence.isOpen()).isTrue();
        second = 10;
        fence.renewed(fence.now());
        assertThat(fence.isOpen()).isFalse();
    }

    @Test
    void theFenceShutsOnAMachineThatSlept() {
        fence.renewed(fence.now());
        time = time.plusSeconds(3600);
        assertThat(fence.isOpen()).isFalse();
    }
}
