package dev.drover.safety;

import dev.drover.core.CopyKey;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.gate.GateChain;
import dev.drover.placement.PlacementIndex;
import dev.drover.placement.PreviousPolicies;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import java.util.Set;

/** Tells a policy's status whether copies that the policy has let go of are still being deleted. */
public record PendingWithdrawals(
        HubQueries hub,
        PlacementIndex placements,
        CopyQueries copies,
        EdgeStateQueries edgeStates,
        PreviousPolicies previousPolicies,
        GateChain gates) {
    /**
     * Whether any withdrawal is pending. For an admin's policy, this may scan every copy in the fleet. A copy that
     * waits for its wave counts. A copy that is stuck for another reason, or whose edge is away, does not, since it has
     * a problem of its own and may stay for good.
     */
    public boolean exist(Policy policy, PlacementDecision decision, Set<ObjectKey> objects) {
        return hub.edges().stream()
                .map(EdgeClusterSpec::name)
                .filter(edge -> edgeStates.get(edge).isOpen())
                .anyMatch(edge -> copies.anyWithinReachOf(policy.key(), edge, (key, copy) -> {
                    boolean isTargeted =
                            objects.contains(copy.source()) && decision.edges().contains(edge);
                    return copy.observed() != null
                            && !key.isContainer()
                            && !isTargeted
                            && isPending(policy, new CopyKey(edge, key), copy);
                }));
    }

    private boolean isPending(Policy policy, CopyKey key, CopyState copy) {
        return previousPolicies.wanted(policy, key, copy)
                && !isStuck(key, copy)
                && !(placements.verdict(key, copy.source(), edgeStates.wasCustom(key))
                        instanceof PlacementVerdict.Wanted);
    }

    /** A copy whose wave has just come goes on showing as Held until its removal is confirmed. */
    private boolean isStuck(CopyKey key, CopyState copy) {
        Problem problem = copy.problem();
        ObservedCopy observed = copy.observed();
        if (problem == null || observed == null || copy.isWanted()) {
            return false;
        }
        return problem.reason() != ProblemReason.HELD
                || copy.desire() instanceof CopyState.Desire.Unknown
                || observed.spec().isDeleting()
                || gates.pausesDeletion(key);
    }
}
