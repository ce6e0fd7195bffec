package dev.drover.spi;

import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HubObject;
import dev.drover.core.copy.CopyRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An edge, as a policy sees it when it says what it changes in one copy there.
 *
 * @param values the Secret that the EdgeCluster names; null if it names none, or the hub is not seen to have it
 * @param earlier the claims whose changes are made first
 * @param choice the policy's own, which need not have this edge while the policy is in doubt
 */
public record OverrideContext(
        EdgeClusterSpec edge,
        @Nullable HubObject values,
        List<CopyRequest> earlier,
        PlacementDecision choice,
        HubView hub) {}
