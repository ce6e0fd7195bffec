package dev.drover.itest;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The admission settings of the sandbox's hub. {@link ChartHubIT} makes the same checks of the chart's. */
@ExtendWith(SharedFleet.class)
@NeedsProcesses
class HubAdmissionIT {
    @Test
    void theHubAcceptsWhatAnEdgeWould(Fleet fleet) {
        new HubAdmissionChecks(fleet.hub).assertAcceptsWhatAnEdgeWould();
    }
}
