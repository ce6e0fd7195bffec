package dev.drover.spi;

import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HubObject;
import dev.drover.core.copy.CopyRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a policy may read when it computes its overrides for the copy of one object on one edge.
 *
 * @param values the Secret that the EdgeCluster names; null if it names none, or the hub's cache lacks that Secret
 * @param earlier the other policies' requests whose changes are applied first
 * @param decision the policy's own decision, which may lack this edge while the policy cannot be evaluated
 */
public record OverrideContext(
        EdgeClusterSpec edge,
        @Nullable HubObject values,
        List<CopyRequest> earlier,
        PlacementDecision decision,
        HubView hub) {}
