package dev.drover.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.app.HubWiring;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.safety.rules.DeletionBrake;
import dev.drover.spi.DialectSet;
import dev.drover.state.CacheSyncState;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StatusDebouncerTest {
    private static final ObjectKey KEY = ObjectKey.ofNamespace("shop");

    private long now;
    private final HubWiring wiring = new HubWiring(
            "hub-1", new HubWiring.SafetySettings(false, DeletionBrake.Limits.OFF), DialectSet.builtIn(), () -> now);
    private final StatusDebouncer debouncer =
            new StatusDebouncer(wiring.hubCache, wiring.edgeStates, wiring.ticker, Duration.ofSeconds(20));

    private boolean waitsAt(int second, boolean isListing) {
        now = Duration.ofSeconds(second).toNanos();
        return debouncer.shouldWait(KEY, isListing);
    }

    @Test
    void aChangeIsWaitedForThroughTheStartAndThenForAMoment() {
        assertThat(waitsAt(0, false) && waitsAt(21, false)).isTrue();
        assertThat(waitsAt(22, false)).isFalse();
        debouncer.forget(KEY);
        assertThat(waitsAt(30, false)).isTrue();
        assertThat(waitsAt(32, false)).isFalse();
    }

    @Test
    void aStatusThatIsKnownToBeWrongWaitsOnlyForAMomentThroughTheStart() {
        wiring.hubCache
                .dialects()
                .controlKinds()
                .forEach(kind -> wiring.hubCache.setListing(kind, CacheSyncState.COMPLETE));
        wiring.hubCache.setListing(Kind.CRD, CacheSyncState.COMPLETE);
        assertThat(debouncer.shouldWait(KEY, true, Stream.empty(), () -> true)).isTrue();
        now = Duration.ofSeconds(2).toNanos();
        assertThat(debouncer.shouldWait(KEY, true, Stream.empty(), () -> true)).isFalse();
        assertThat(debouncer.shouldWait(KEY, true, Stream.empty(), () -> false)).isTrue();
    }

    @Test
    void aSlowFirstListingIsWaitedForButNotForEver() {
        assertThat(waitsAt(0, true) && waitsAt(60, true) && waitsAt(69, false)).isTrue();
        assertThat(waitsAt(70, false)).isFalse();
        assertThat(waitsAt(120, true)).isFalse();
    }
}
