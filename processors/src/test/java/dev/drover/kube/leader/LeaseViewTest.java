package dev.drover.kube.leader;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.kube.leader.LeaseView.Spec;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LeaseViewTest {
    private long now;
    private final LeaseView view =
            new LeaseView("me", () -> Duration.ofSeconds(now).toNanos());

    private static Spec claim(String holder, long renewed) {
        return new Spec(holder, Instant.EPOCH, Instant.ofEpochSecond(renewed), LeaseView.DURATION, 0);
    }

    private boolean hasRivalAt(long second, Spec shown) {
        now = second;
        view.observe(shown);
        return view.hasRival();
    }

    @Test
    void aRivalsClaimRunsOutWhenItHasNotChangedWhateverItsClockSays() {
        assertThat(hasRivalAt(0, claim("other", 1))).isTrue();
        assertThat(hasRivalAt(10, claim("other", 2))).isTrue();
        assertThat(hasRivalAt(24, claim("other", 2))).isTrue();
        assertThat(hasRivalAt(25, claim("other", 2))).isFalse();
    }

    @Test
    void aReleaseOrThisProcesssOwnNameIsTakenAtOnce() {
        assertThat(hasRivalAt(0, claim("me", 1))).isFalse();
        assertThat(hasRivalAt(1, claim("other", 2))).isTrue();
        assertThat(hasRivalAt(2, claim("", 3))).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"'', 0", "'', 50", "me, 50"})
    void aLeaseThatIsMissingOrRolledBackLeavesTheLeaderItsTime(String holder, long renewed) {
        hasRivalAt(0, claim("other", 100));
        assertThat(hasRivalAt(14, claim(holder, renewed))).isTrue();
        assertThat(hasRivalAt(15, claim(holder, renewed))).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"me, 100, true", "me, 102, true", "me, 98, false", "other, 102, false", "'', 0, false"})
    void aTermGoesOnOnlyFromItsLastRenewal(String holder, long renewed, boolean goesOn) {
        view.record(claim("me", 100));
        assertThat(view.isContinuedBy(claim(holder, renewed))).isEqualTo(goesOn);
    }
}
