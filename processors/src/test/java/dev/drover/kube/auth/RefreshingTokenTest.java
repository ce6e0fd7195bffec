package dev.drover.kube.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.core.DroverException;
import dev.drover.kube.auth.RefreshingToken.Credential;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class RefreshingTokenTest {
    private final List<Runnable> started = new ArrayList<>();
    private Instant now = Instant.EPOCH;
    private int fetches;
    private Supplier<Credential> fetch = () -> new Credential("t" + ++fetches, now.plusSeconds(900), Optional.empty());
    private final RefreshingToken token = new RefreshingToken(
            new RefreshingToken.Source("the source", () -> fetch.get(), Duration.ofMinutes(1)),
            (task, hasFailed) -> started.add(task),
            () -> now);

    /** The token after some seconds, once any fetch that is due by then has ended. */
    private String after(int seconds) {
        now = now.plusSeconds(seconds);
        token.getToken();
        List<Runnable> due = List.copyOf(started);
        started.clear();
        due.forEach(Runnable::run);
        return token.getToken();
    }

    private void breakSource() {
        fetch = () -> {
            throw new DroverException("attempt " + ++fetches);
        };
    }

    @Test
    void requestsShareTheFirstFetchAndNoneWaitsForARenewal() {
        List<CompletableFuture<Void>> waiting = List.of(token.ready(), token.ready());
        assertThat(waiting).noneMatch(CompletableFuture::isDone);
        assertThat(after(0)).isEqualTo("t1");
        assertThat(waiting).allMatch(CompletableFuture::isDone);
        assertThat(after(830)).isEqualTo("t1");
        now = now.plusSeconds(20);
        assertThat(token.ready()).isCompleted();
        assertThat(after(0)).isEqualTo("t2");
    }

    @Test
    void aTokenWithNoStatedEndIsFetchedAgainAfterItsLife() {
        fetch = () -> Credential.unlimited("t" + ++fetches);
        assertThat(List.of(after(0), after(59), after(1))).containsExactly("t1", "t1", "t2");
    }

    @Test
    void aTokenThatWorkedAndIsRefusedIsReplacedAtOnce() {
        token.onAccepted(after(0));
        token.onRejected("t1");
        assertThat(token.ready()).isNotDone();
        assertThat(after(0)).isEqualTo("t2");
        token.onRejected("t1");
        assertThat(after(60)).as("after a late refusal of the old one").isEqualTo("t2");
    }

    @Test
    void anEdgeThatRefusesEveryTokenCostsAFetchEveryThirtySeconds() {
        for (int second = 0; second < 100; second++) {
            token.onRejected(after(1));
        }
        assertThat(fetches).as("at 1, 3, 7, 15, 31, 61 and 91 s").isEqualTo(7);
    }

    @Test
    void aSourceThatFailsLeavesTheOldTokenUntilThatEnds() {
        after(0);
        breakSource();
        assertThat(after(850)).isEqualTo("t1").isEqualTo(after(1));
        assertThat(fetches).isEqualTo(2);
        assertThat(token.ready()).isCompleted();
        after(50);
        assertThatThrownBy(() -> token.ready().join()).hasMessageContaining("attempt 3");

        fetch = () -> Credential.unlimited("mended");
        assertThat(after(4)).isEqualTo("mended");
        assertThat(token.ready()).isCompleted();
    }
}
