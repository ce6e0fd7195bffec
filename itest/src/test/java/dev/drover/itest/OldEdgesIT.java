package dev.drover.itest;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/** The oldest edges that are tested, one in push mode and one in pull mode, under the newest hub. */
@Tag("slow")
@KubernetesVersions({"edge-1=1.29.4", "edge-2=1.29.4"})
@Pull("edge-2")
class OldEdgesIT {
    @Nested
    class Delivery extends DeliveryIT {}

    @Nested
    @NeedsProcesses
    class Restart extends RestartIT {}

    @Nested
    class KubectlParity extends KubectlParityIT {}

    @Nested
    class Withdrawal extends WithdrawalIT {}
}
