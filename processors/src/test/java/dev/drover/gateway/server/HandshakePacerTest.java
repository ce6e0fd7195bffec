package dev.drover.gateway.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.embedded.EmbeddedChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tests the order and the rests of handshakes, on an event loop with a frozen clock. */
class HandshakePacerTest {
    private final EmbeddedChannel loop = new EmbeddedChannel();
    private final AtomicBoolean isLeaderBusy = new AtomicBoolean();
    private final HandshakePacer pacer = new HandshakePacer(loop.eventLoop(), isLeaderBusy::get);
    private final List<String> started = new ArrayList<>();

    @BeforeEach
    void freeze() {
        loop.freezeTime();
    }

    @Test
    void theLoopRestsForAQuarterOfTheTimeThatAHandshakeTook() {
        add("first", 40);
        add("second", 40);

        assertThat(startedAfter(0)).containsExactly("first");
        assertThat(startedAfter(9)).containsExactly("first");
        assertThat(startedAfter(1)).containsExactly("first", "second");
    }

    @Test
    void aClientThatHasLeftCostsNoHandshake() {
        add("first", 0);
        pacer.remove(add("second", 0));
        add("third", 0);

        assertThat(startedAfter(0)).containsExactly("first", "third");
    }

    @Test
    void aBusyLeaderGetsOneHandshakeInFiftyMilliseconds() {
        isLeaderBusy.set(true);
        List.of("first", "second", "third").forEach(name -> add(name, 0));

        assertThat(startedAfter(0)).containsExactly("first");
        assertThat(startedAfter(49)).containsExactly("first");
        isLeaderBusy.set(false);
        assertThat(startedAfter(1)).containsExactly("first", "second", "third");
    }

    private Runnable add(String name, int millis) {
        Runnable handshake = () -> {
            started.add(name);
            pacer.charge(Duration.ofMillis(millis).toNanos());
        };
        pacer.add(handshake);
        return handshake;
    }

    private List<String> startedAfter(int millis) {
        loop.advanceTimeBy(millis, TimeUnit.MILLISECONDS);
        loop.runScheduledPendingTasks();
        return started;
    }
}
