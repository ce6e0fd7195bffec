package dev.drover.itest;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/** The oldest hub that is tested, with a newer push edge and a newer pull edge. */
@Tag("slow")
@KubernetesVersions({"hub=1.29.4", "edge-2=1.32.3"})
@Pull("edge-2")
class OldHubIT {
    @Nested
    @NeedsProcesses
    class Admission extends HubAdmissionIT {}

    @Nested
    class Delivery extends DeliveryIT {}

    @Nested
    @NeedsProcesses
    class Restart extends RestartIT {}

    @Nested
    class Withdrawal extends WithdrawalIT {}
}
