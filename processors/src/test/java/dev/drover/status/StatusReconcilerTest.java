package dev.drover.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.rollout.RolloutReconciler;
import dev.drover.safety.rules.DeletionBrake;
import dev.drover.spi.DialectSet;
import dev.drover.state.CacheSyncState;
import dev.drover.state.Store;
import java.time.Clock;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class StatusReconcilerTest {
    private final Store store = new Store(
            Fixtures.HUB_ID, new Store.Caution(false, DeletionBrake.Limits.OFF), DialectSet.builtIn(), () -> 0);
    private final StatusReconciler desk = new StatusReconciler(
            store.hubCache(),
            store.placements(),
            store.copies(),
            store.edgeStates(),
            store.jobRuns(),
            store.reports(),
            store.previousPolicies(),
            store.pendingWithdrawals(),
            store.ticker(),
            null,
            null,
            new PodDiagnosisCache(),
            new RolloutReconciler(
                    store.hubCache(),
                    store.placements(),
                    store.copies(),
                    store.edgeStates(),
                    store.reports(),
                    store.previousPolicies(),
                    store.ticker()),
            Clock.systemUTC(),
            Duration.ZERO,
            manager -> false);

    @Test
    void aStatusOfDroversWithoutASubresourceWaitsUntilTheCustomKindsAreKnown() {
        HubObject widget = Fixtures.hubObject("Widget.example.com/shop/w", """
                metadata: {managedFields: [{manager: drover, fieldsV1: {'f:status': {'f:phase': {}}}}]}
                status: {phase: Up}""");
        store.hubCache().put(widget);
        assertThat(desk.decide(widget.key())).isEqualTo(new StatusReconciler.Decision.Wait());

        store.hubCache().setListing(Kind.DEFINITION, CacheSyncState.COMPLETE);
        assertThat(desk.decide(widget.key())).isEqualTo(new StatusReconciler.Decision.None());
    }
}
