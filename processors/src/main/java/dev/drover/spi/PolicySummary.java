package dev.drover.spi;

import dev.drover.core.ProblemEntry;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The counts and problems of a policy's copies, from which its dialect builds the policy's status.
 *
 * @param blocker the first problem that keeps a wanted copy from being applied
 * @param problems the first few problems of all kinds, in a stable order
 * @param tolerated the unreachable edges whose copies are not counted
 * @param rollout null if the policy has no rollout, or that has yet to be reconciled
 */
public record PolicySummary(
        PlacementDecision decision,
        int objects,
        long desired,
        long applied,
        long ready,
        @Nullable ProblemEntry blocker,
        List<ProblemEntry> problems,
        Set<String> tolerated,
        @Nullable RolloutSummary rollout) {
    public PolicySummary withSpecError(String specError) {
        PlacementDecision failed = new PlacementDecision.Failed(specError);
        return new PolicySummary(failed, objects, desired, applied, ready, blocker, problems, tolerated, rollout);
    }
}
