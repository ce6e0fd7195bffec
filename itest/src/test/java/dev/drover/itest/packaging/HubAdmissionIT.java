package dev.drover.itest.packaging;

import dev.drover.itest.support.NeedsProcessBackend;
import dev.drover.itest.support.SharedFleetExtension;
import dev.drover.itest.support.TestFleet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Tests the admission settings of the sandbox's hub. {@link ChartHubIT} makes the same checks of the chart's hub. */
@ExtendWith(SharedFleetExtension.class)
@NeedsProcessBackend
public class HubAdmissionIT {
    @Test
    void theHubAcceptsWhatAnEdgeWould(TestFleet fleet) {
        new HubAdmissionChecks(fleet.hub).assertAcceptsWhatAnEdgeWould();
    }
}
