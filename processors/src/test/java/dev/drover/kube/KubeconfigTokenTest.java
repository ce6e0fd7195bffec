package dev.drover.kube;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.kube.KubeconfigToken.Lease;
import dev.drover.model.DroverException;
import java.time.Instant;
import java.time.InstantSource;
import org.junit.jupiter.api.Test;

class KubeconfigTokenTest {
    private Instant now = Instant.EPOCH;
    private final InstantSource clock = () -> now;
    private int fetches;

    @Test
    void aTokenIsFetchedAgainShortlyBeforeItEnds() {
        KubeconfigToken token = new KubeconfigToken(() -> new Lease("t" + ++fetches, now.plusSeconds(900)), clock);
        now = now.plusSeconds(860);
        assertThat(token.getToken()).isEqualTo("t1");
        now = now.plusSeconds(20);
        assertThat(token.getToken()).isEqualTo("t2");
    }

    @Test
    void aTokenWithNoStatedEndIsFetchedEveryMinute() {
        KubeconfigToken token = new KubeconfigToken(() -> Lease.unlimited("t" + ++fetches), clock);
        assertThat(token.getToken()).isEqualTo("t1");
        now = now.plusSeconds(60);
        assertThat(token.getToken()).isEqualTo("t2");
    }

    @Test
    void aSourceThatFailsLeavesTheOldTokenAndIsNotAskedForEveryRequest() {
        KubeconfigToken token = new KubeconfigToken(
                Lease.unlimited("old"),
                () -> {
                    throw new DroverException("attempt " + ++fetches);
                },
                clock);
        now = now.plusSeconds(60);
        assertThat(token.getToken()).isEqualTo("old").isEqualTo(token.getToken());
        assertThat(fetches).isEqualTo(1);
    }
}
