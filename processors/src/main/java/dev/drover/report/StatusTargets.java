package dev.drover.report;

import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.team.Teams;
import dev.drover.placement.PlacementIndex;
import dev.drover.placement.rules.MatchingPolicies;
import dev.drover.placement.rules.PlacementRules;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import dev.drover.spi.SelectionCandidate;
import dev.drover.spi.StatusReturnMode;
import dev.drover.state.CopyQueries;
import dev.drover.state.HubQueries;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The copies from which a hub object's status is aggregated, and the policies that request that status. They are
 * certain once every requesting policy has matched the object and chosen its edges.
 */
public record StatusTargets(
        MatchingPolicies requesters, StatusReturnMode mode, Set<CopyKey> copies, boolean isCertain) {
    public static StatusTargets of(HubQueries hub, PlacementIndex placements, CopyQueries copies, HubObject object) {
        SelectionCandidate candidate = hub.candidate(object).orElse(null);
        if (candidate == null) {
            return new StatusTargets(MatchingPolicies.NONE, StatusReturnMode.NEVER, Set.of(), true);
        }
        MatchingPolicies matches = placements.policyMatches().of(object.key());
        MatchingPolicies all = matches.where(policy -> policy.statusReturnMode(candidate) != StatusReturnMode.NEVER);
        MatchingPolicies requesters = withoutInvalidPolicies(
                hub, placements, copies, object, withoutOutrankedTeams(placements, copies, object.key(), all));
        StatusReturnMode mode = StatusReturnMode.NEVER;
        for (Policy policy : requesters.matching()) {
            mode = mode.or(policy.statusReturnMode(candidate));
        }
        Function<Policy, PlacementDecision> decisions = placements.stableDecisions();
        Set<CopyKey> targets = PlacementRules.targets(object.key(), requesters, decisions);
        return new StatusTargets(requesters, mode, targets, PlacementRules.isCertain(requesters, decisions));
    }

    /**
     * Where an admin's policy requests the status, drops each policy of a team that cannot tell where the object goes,
     * unless one of the object's copies is the team's. Such a policy would otherwise keep the status uncertain.
     */
    private static MatchingPolicies withoutOutrankedTeams(
            PlacementIndex placements, CopyQueries copies, ObjectKey object, MatchingPolicies requesters) {
        if (requesters.matching().stream().allMatch(policy -> Teams.isTeamPolicy(policy.key()))) {
            return requesters;
        }
        return requesters.where(policy -> !Teams.isTeamPolicy(policy.key())
                || (placements.decision(policy) instanceof PlacementDecision.Chosen
                        && !requesters.unknown().contains(policy))
                || copies.of(object).stream()
                        .anyMatch(
                                copy -> placements.hasWanted(policy, copy) && placements.hasSay(policy, copy, object)));
    }

    /** Drops the invalid policies, except those that have requested this object's status before. */
    private static MatchingPolicies withoutInvalidPolicies(
            HubQueries hub,
            PlacementIndex placements,
            CopyQueries copies,
            HubObject object,
            MatchingPolicies requesters) {
        MatchingPolicies valid = requesters.where(policy -> !placements.isStuck(policy, requesters));
        // After a start, the hub object shows an earlier request at once, and its copies only once they are listed.
        if (valid.equals(requesters)
                || (valid.policyKeys().isEmpty() && hub.dialects().hasReturnedStatus(object))) {
            return requesters;
        }
        return requesters.where(policy -> !placements.isStuck(policy, requesters)
                || copies.of(object.key()).stream().anyMatch(copy -> placements.hasWanted(policy, copy)));
    }

    /** Why the targets will stay uncertain, if a policy has a mistake. */
    Optional<Problem> invalidPolicyProblem(PlacementIndex placements) {
        Stream<Policy> stuck = requesters.policies().filter(policy -> placements.isStuck(policy, requesters));
        return stuck.findFirst().map(policy -> new Problem(ProblemReason.HELD, policy.key() + " is invalid"));
    }

    /** Whether the object is to show one edge's status unchanged, and not an aggregate. */
    public boolean isVerbatim() {
        return isCertain && mode != StatusReturnMode.ALWAYS && copies.size() == 1;
    }

    /** Whether Drover may write an object's status at all. */
    public static boolean isDroversToWrite(HubObject object, HubQueries hub) {
        return hasWritableStatus(object, hub) && !StatusControllers.writeStatusOf(object, hub);
    }

    /** Whether Drover could write an object's status, if no controller or route wrote it. */
    public static boolean hasWritableStatus(HubObject object, HubQueries hub) {
        Kind kind = object.key().kind();
        return !object.key().isContainer()
                && !hub.isInDeletedNamespace(object.key())
                && !hub.dialects().writesStatusOf(object)
                && (hub.hasStatusSubresource(kind) || hub.isCustom(kind));
    }

    /** The targets whose status the object is to show. */
    public Set<CopyKey> toAggregate() {
        return isTargetCountUnsuitable() ? Set.of() : copies;
    }

    /** Whether a policy requests status in a mode that the targets do not suit, such as singleton with two edges. */
    boolean isTargetCountUnsuitable() {
        return isCertain && mode != StatusReturnMode.NEVER && !mode.isMetBy(copies.size());
    }
}
