package dev.drover.core.copy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HubEpochTest {
    @Test
    void whatARestoreLostStaysForeignHoweverFarTheCounterThenRises() {
        HubEpoch backup = HubEpoch.ZERO.raise(1000, true, List.of());
        HubEpoch lost = backup.raise(2000, false, List.of());
        assertThat(backup.isForeign(lost.value())).isTrue();
        HubEpoch later = backup.raise(3000, true, List.of())
                .raise(4000, false, List.of())
                .raise(5000, true, List.of());
        assertThat(later.isForeign(lost.value())).isTrue();
        assertThat(List.of(0L, 1000L, 3000L, 4000L, 5000L)).noneMatch(later::isForeign);
    }

    @Test
    void acceptingCoversEdgesThatHaveNotBeenSeen() {
        HubEpoch accepted =
                new HubEpoch(1000, List.of()).raise(3000, true, List.of()).accept(4000, List.of());
        assertThat(accepted.isForeign(2000)).isFalse();
    }

    @Test
    void aClockThatIsBehindNeitherLowersTheCounterNorHidesAnEdgeThatIsAhead() {
        HubEpoch epoch = new HubEpoch(1000, List.of());
        assertThat(epoch.raise(5, false, List.of()).value()).isEqualTo(1001);
        assertThat(epoch.raise(5, false, List.of(1001L)).isForeign(1001)).isTrue();
        assertThat(epoch.accept(5, List.of(7000L)).isForeign(7000)).isFalse();
    }

    @Test
    void anEdgeThatIsAheadOutlastsAnyNumberOfRestarts() {
        HubEpoch epoch = new HubEpoch(1000, List.of());
        for (int start = 3; start < 300; start++) {
            epoch = epoch.raise(start * 1000L, true, List.of(2000L));
        }
        assertThat(epoch.isForeign(2000)).isTrue();
        assertThat(epoch.gaps()).hasSize(100);
    }

    @Test
    void anEdgeCannotBreakTheCounterWithWhatItClaims() {
        assertThat(Stream.of("", "-1", "x", "1e9", "9".repeat(19)).map(HubEpoch::parse))
                .containsOnly(0L);
        assertThat(HubEpoch.ZERO
                        .accept(1000, List.of(HubEpoch.parse("9".repeat(18))))
                        .value())
                .isEqualTo(1000);
    }
}
