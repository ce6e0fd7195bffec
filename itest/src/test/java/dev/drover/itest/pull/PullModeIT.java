package dev.drover.itest.pull;

import dev.drover.itest.delivery.DeliveryIT;
import dev.drover.itest.delivery.FidelityIT;
import dev.drover.itest.delivery.WorkloadsIT;
import dev.drover.itest.guide.RolloutGuidesIT;
import dev.drover.itest.safety.WithdrawalIT;
import dev.drover.itest.support.NeedsProcessBackend;
import dev.drover.itest.support.PullEdges;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/**
 * Runs the tests of delivery, withdrawal, status and rollouts again in pull mode, with one edge behind the gateway and
 * one with a mailbox. The nested classes share agents.
 */
@PullEdges(gateway = "edge-1", value = "edge-2")
@Tag("slow")
class PullModeIT {
    @Nested
    class Delivery extends DeliveryIT {}

    @Nested
    class Withdrawal extends WithdrawalIT {}

    @Nested
    @NeedsProcessBackend
    class Workloads extends WorkloadsIT {}

    @Nested
    class Fidelity extends FidelityIT {}

    @Nested
    class Rollouts extends RolloutGuidesIT {}
}
