package dev.drover.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.app.HubWiring;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.safety.rules.DeletionBrake;
import dev.drover.spi.DialectSet;
import dev.drover.state.CacheSyncState;
import java.time.Clock;
import org.junit.jupiter.api.Test;

class WorkloadStatusReconcilerTest {
    private final HubWiring wiring = new HubWiring(
            Fixtures.HUB_ID,
            new HubWiring.SafetySettings(false, DeletionBrake.Limits.OFF),
            DialectSet.builtIn(),
            () -> 0);
    private final WorkloadStatusReconciler reconciler = new WorkloadStatusReconciler(
            wiring.hubCache, wiring.reports, null, null, wiring.ticker, Clock.systemUTC(), manager -> false);

    @Test
    void aStatusOfDroversWithoutASubresourceWaitsUntilTheCustomKindsAreKnown() {
        HubObject widget = Fixtures.hubObject("Widget.example.com/shop/w", """
                metadata: {managedFields: [{manager: drover, fieldsV1: {'f:status': {'f:phase': {}}}}]}
                status: {phase: Up}""");
        wiring.hubCache.put(widget);
        assertThat(reconciler.reconcile(widget)).isEqualTo(new StatusDecision.Wait());

        wiring.hubCache.setListing(Kind.CRD, CacheSyncState.COMPLETE);
        assertThat(reconciler.reconcile(widget)).isEqualTo(new StatusDecision.None());
    }
}
