package dev.drover.hub;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.Dialects;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.plan.Brake;
import dev.drover.store.Listing;
import dev.drover.store.Store;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PatienceTest {
    private static final ObjectKey KEY = ObjectKey.ofNamespace("shop");

    private long now;
    private final Store store =
            new Store("hub-1", new Store.Caution(false, Brake.Limits.OFF), Dialects.builtIn(), () -> now);
    private final Patience patience = new Patience(store, Duration.ofSeconds(20));

    private boolean lastsAt(int second, boolean isListing) {
        now = Duration.ofSeconds(second).toNanos();
        return patience.lasts(KEY, isListing);
    }

    @Test
    void aChangeIsWaitedForThroughTheStartAndThenForAMoment() {
        assertThat(lastsAt(0, false) && lastsAt(21, false)).isTrue();
        assertThat(lastsAt(22, false)).isFalse();
        patience.forget(KEY);
        assertThat(lastsAt(30, false)).isTrue();
        assertThat(lastsAt(32, false)).isFalse();
    }

    @Test
    void aStatusThatIsKnownToBeWrongWaitsOnlyForAMomentThroughTheStart() {
        store.hub().dialects().steeringKinds().forEach(kind -> store.hub().setListing(kind, Listing.COMPLETE));
        store.hub().setListing(Kind.DEFINITION, Listing.COMPLETE);
        assertThat(patience.lasts(KEY, true, Stream.empty(), () -> true)).isTrue();
        now = Duration.ofSeconds(2).toNanos();
        assertThat(patience.lasts(KEY, true, Stream.empty(), () -> true)).isFalse();
        assertThat(patience.lasts(KEY, true, Stream.empty(), () -> false)).isTrue();
    }

    @Test
    void aSlowFirstListingIsWaitedForButNotForEver() {
        assertThat(lastsAt(0, true) && lastsAt(60, true) && lastsAt(69, false)).isTrue();
        assertThat(lastsAt(70, false)).isFalse();
        assertThat(lastsAt(120, true)).isFalse();
    }
}
