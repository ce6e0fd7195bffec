package dev.drover.itest.compatibility;

import dev.drover.itest.daemon.RestartIT;
import dev.drover.itest.delivery.DeliveryIT;
import dev.drover.itest.packaging.HubAdmissionIT;
import dev.drover.itest.safety.WithdrawalIT;
import dev.drover.itest.support.KubernetesVersions;
import dev.drover.itest.support.NeedsProcessBackend;
import dev.drover.itest.support.PullEdges;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/** Runs the main tests again with the oldest supported hub, a newer push edge and a newer pull edge. */
@Tag("slow")
@KubernetesVersions({"hub=1.29.4", "edge-2=1.32.3"})
@PullEdges("edge-2")
class OldHubIT {
    @Nested
    @NeedsProcessBackend
    class Admission extends HubAdmissionIT {}

    @Nested
    class Delivery extends DeliveryIT {}

    @Nested
    @NeedsProcessBackend
    class Restart extends RestartIT {}

    @Nested
    class Withdrawal extends WithdrawalIT {}
}
