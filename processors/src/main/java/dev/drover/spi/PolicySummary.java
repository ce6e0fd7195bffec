package dev.drover.spi;

import dev.drover.core.ProblemEntry;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The counts and problems of a policy's copies, from which its dialect builds the policy's status.
 *
 * @param obstacle the first problem that keeps a wanted copy from being applied
 * @param problems the first few problems of all kinds, in a stable order
 * @param excused the unreachable edges whose copies are not counted
 * @param rollout null if the policy has no rollout, or its progress has yet to be read from the edges
 */
public record PolicySummary(
        PlacementDecision choice,
        int objects,
        long desired,
        long applied,
        long ready,
        @Nullable ProblemEntry obstacle,
        List<ProblemEntry> problems,
        Set<String> excused,
        RolloutStrategy.@Nullable Progress rollout) {
    public PolicySummary failing(String specError) {
        PlacementDecision failed = new PlacementDecision.Failed(specError);
        return new PolicySummary(failed, objects, desired, applied, ready, obstacle, problems, excused, rollout);
    }
}
