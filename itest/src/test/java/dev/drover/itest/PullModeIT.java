package dev.drover.itest;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/** The tests of delivery, withdrawal, status and rollouts again, through agents. Nested, they share those. */
@Pull({"edge-1", "edge-2"})
@Tag("slow")
class PullModeIT {
    @Nested
    class Delivery extends DeliveryIT {}

    @Nested
    class Withdrawal extends WithdrawalIT {}

    @Nested
    @NeedsProcesses
    class Workloads extends WorkloadsIT {}

    @Nested
    class Fidelity extends FidelityIT {}

    @Nested
    class Rollouts extends RolloutGuidesIT {}
}
