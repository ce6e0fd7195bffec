package dev.drover.itest.compatibility;

import dev.drover.itest.daemon.RestartIT;
import dev.drover.itest.delivery.DeliveryIT;
import dev.drover.itest.delivery.KubectlParityIT;
import dev.drover.itest.safety.WithdrawalIT;
import dev.drover.itest.support.KubernetesVersions;
import dev.drover.itest.support.NeedsProcessBackend;
import dev.drover.itest.support.PullEdges;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/** Runs the main tests again with the oldest supported edges, one push and one pull, under the newest hub. */
@Tag("slow")
@KubernetesVersions({"edge-1=1.29.4", "edge-2=1.29.4"})
@PullEdges(gateway = "edge-2")
class OldEdgesIT {
    @Nested
    class Delivery extends DeliveryIT {}

    @Nested
    @NeedsProcessBackend
    class Restart extends RestartIT {}

    @Nested
    class KubectlParity extends KubectlParityIT {}

    @Nested
    class Withdrawal extends WithdrawalIT {}
}
