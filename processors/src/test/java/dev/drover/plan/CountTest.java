package dev.drover.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CountTest {
    @Test
    void whatARestoreLostStaysForeignHoweverFarTheCounterThenRises() {
        Count backup = Count.ZERO.raise(1000, true, List.of());
        Count lost = backup.raise(2000, false, List.of());
        assertThat(backup.isForeign(lost.value())).isTrue();
        Count later = backup.raise(3000, true, List.of())
                .raise(4000, false, List.of())
                .raise(5000, true, List.of());
        assertThat(later.isForeign(lost.value())).isTrue();
        assertThat(List.of(0L, 1000L, 3000L, 4000L, 5000L)).noneMatch(later::isForeign);
    }

    @Test
    void acceptingCoversEdgesThatHaveNotBeenSeen() {
        Count accepted = new Count(1000, List.of()).raise(3000, true, List.of()).accept(4000, List.of());
        assertThat(accepted.isForeign(2000)).isFalse();
    }

    @Test
    void aClockThatIsBehindNeitherLowersTheCounterNorHidesAnEdgeThatIsAhead() {
        Count count = new Count(1000, List.of());
        assertThat(count.raise(5, false, List.of()).value()).isEqualTo(1001);
        assertThat(count.raise(5, false, List.of(1001L)).isForeign(1001)).isTrue();
        assertThat(count.accept(5, List.of(7000L)).isForeign(7000)).isFalse();
    }

    @Test
    void anEdgeThatIsAheadOutlastsAnyNumberOfRestarts() {
        Count count = new Count(1000, List.of());
        for (int start = 3; start < 300; start++) {
            count = count.raise(start * 1000L, true, List.of(2000L));
        }
        assertThat(count.isForeign(2000)).isTrue();
        assertThat(count.gaps()).hasSize(100);
    }

    @Test
    void anEdgeCannotBreakTheCounterWithWhatItClaims() {
        assertThat(Stream.of("", "-1", "x", "1e9", "9".repeat(19)).map(Count::parse))
                .containsOnly(0L);
        assertThat(Count.ZERO.accept(1000, List.of(Count.parse("9".repeat(18)))).value())
                .isEqualTo(1000);
    }
}
