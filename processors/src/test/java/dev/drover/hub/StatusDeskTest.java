package dev.drover.hub;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.model.Dialects;
import dev.drover.model.HubObject;
import dev.drover.model.Kind;
import dev.drover.plan.Brake;
import dev.drover.store.Listing;
import dev.drover.store.Rollouts;
import dev.drover.store.Store;
import java.time.Clock;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class StatusDeskTest {
    private final Store store =
            new Store(Fixtures.HUB_ID, new Store.Caution(false, Brake.Limits.OFF), Dialects.builtIn(), () -> 0);
    private final StatusDesk desk = new StatusDesk(
            store, null, null, new PodNotes(), new Rollouts(store), Clock.systemUTC(), Duration.ZERO, manager -> false);

    @Test
    void aStatusOfDroversWithoutASubresourceWaitsUntilTheCustomKindsAreKnown() {
        HubObject widget = Fixtures.hubObject("Widget.example.com/shop/w", """
                metadata: {managedFields: [{manager: drover, fieldsV1: {'f:status': {'f:phase': {}}}}]}
                status: {phase: Up}""");
        store.hub().put(widget);
        assertThat(desk.decide(widget.key())).isEqualTo(new StatusDesk.Decision.Wait());

        store.hub().setListing(Kind.DEFINITION, Listing.COMPLETE);
        assertThat(desk.decide(widget.key())).isEqualTo(new StatusDesk.Decision.None());
    }
}
