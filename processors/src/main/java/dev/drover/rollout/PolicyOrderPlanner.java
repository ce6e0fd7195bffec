package dev.drover.rollout;

import dev.drover.core.ObjectKey;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Decides on which edges a policy may deliver first copies, given the policies that it comes {@code after}. */
record PolicyOrderPlanner(
        RolloutContext context,
        Function<Policy, Optional<EdgeRolloutProgress>> progressOf,
        Function<ObjectKey, Optional<RolloutState>> stateOf) {

    /** The snapshot that an edge may take. With none, the edge waits: for the cause, if one is known yet. */
    record Admission(@Nullable RolloutSnapshot snapshot, String cause) {
        static final Admission NONE = new Admission(null, "");
    }

    Map<String, Admission> plan(RolloutSnapshot snapshot, Optional<String> cycle) {
        Policy policy = snapshot.policy();
        Map<String, Admission> admissions = new HashMap<>();
        for (ObjectKey key : policy.after()) {
            Optional<Policy> earlier =
                    Optional.ofNullable(context.hub.policies().get(key));
            Optional<EdgeRolloutProgress> theirs = earlier.flatMap(progressOf);
            String lead = policy.key() + " comes after " + key + ", which ";
            for (String edge : snapshot.edges()) {
                Optional<String> whyNot = earlier.isEmpty()
                        ? Optional.of("does not exist")
                        : whyNotReady(policy, earlier.get(), theirs.orElse(null), edge);
                cycle.or(() -> whyNot.map(why -> why.isEmpty() ? why : lead + why))
                        .ifPresent(cause -> admissions.putIfAbsent(edge, new Admission(null, cause)));
            }
        }
        if (!policy.after().isEmpty()) {
            snapshot.edges().forEach(edge -> admissions.putIfAbsent(edge, new Admission(snapshot, "")));
        }
        return admissions;
    }

    /** Why a policy does not count as ready on an edge; the empty string if it has yet to choose its edges. */
    private Optional<String> whyNotReady(
            Policy policy, Policy earlier, @Nullable EdgeRolloutProgress theirs, String edge) {
        if (theirs == null) {
            boolean isWaiting = context.placements.decision(earlier) instanceof PlacementDecision.Waiting;
            return Optional.of(isWaiting ? "" : "cannot be evaluated");
        }
        if (!theirs.snapshot().edges().contains(edge)) {
            return Optional.of("does not go to this edge");
        }
        if (theirs.snapshot().objects().isEmpty()) {
            return Optional.of("selects no object");
        }
        boolean isReady = context.edgeStates.get(edge).isOpen()
                && (theirs.of(edge).isReady() || isReadyAtItsRevision(policy, earlier, theirs, edge));
        return isReady ? Optional.empty() : Optional.of("is not ready on this edge");
    }

    /**
     * A revision that has passed needs no newer version of the earlier policy. A replaced edge therefore gets both
     * policies, even while the rollout of the earlier one is stuck.
     */
    private boolean isReadyAtItsRevision(Policy policy, Policy earlier, EdgeRolloutProgress theirs, String edge) {
        boolean hasPassed = stateOf.apply(policy.key())
                .map(state -> state.directives.of(edge).target())
                .filter(RevisionTarget::hasPassed)
                .isPresent();
        return hasPassed
                && stateOf.apply(earlier.key())
                        .flatMap(state -> Optional.ofNullable(
                                        state.directives.of(edge).target())
                                .map(target -> theirs.at(edge, target, state.store())))
                        .filter(EdgeSummary::isReady)
                        .isPresent();
    }
}
