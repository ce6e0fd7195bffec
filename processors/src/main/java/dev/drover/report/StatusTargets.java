package dev.drover.report;

import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.placement.PlacementIndex;
import dev.drover.placement.rules.MatchingPolicies;
import dev.drover.placement.rules.PlacementRules;
import dev.drover.spi.Policy;
import dev.drover.spi.SelectionCandidate;
import dev.drover.spi.StatusReturnMode;
import dev.drover.state.CopyQueries;
import dev.drover.state.HubQueries;
import java.util.Optional;
import java.util.Set;

/**
 * The policies that wish for one object's status on the hub.
 *
 * @param targets the copies whose status that is made of
 * @param isCertain whether those are all that there will be
 */
public record StatusTargets(
        MatchingPolicies selection, StatusReturnMode wish, Set<CopyKey> targets, boolean isCertain) {
    public static StatusTargets of(
            HubQueries hubCache, PlacementIndex placements, CopyQueries copies, HubObject object) {
        SelectionCandidate candidate = hubCache.subject(object).orElse(null);
        if (candidate == null) {
            return new StatusTargets(MatchingPolicies.NONE, StatusReturnMode.NEVER, Set.of(), true);
        }
        MatchingPolicies all = placements.selections().of(object.key());
        MatchingPolicies asking = heard(
                hubCache,
                placements,
                copies,
                object,
                all.where(policy -> policy.statusWish(candidate) != StatusReturnMode.NEVER));
        StatusReturnMode wish = StatusReturnMode.NEVER;
        for (Policy policy : asking.matching()) {
            wish = wish.or(policy.statusWish(candidate));
        }
        return new StatusTargets(
                asking,
                wish,
                PlacementRules.targets(object.key(), asking, placements::choice),
                PlacementRules.isCertain(asking, placements::choice));
    }

    /** A policy that is stuck spoils no status but one that it has asked for before. */
    private static MatchingPolicies heard(
            HubQueries hubCache,
            PlacementIndex placements,
            CopyQueries copies,
            HubObject object,
            MatchingPolicies asking) {
        MatchingPolicies sound = asking.where(policy -> !placements.isStuck(policy, asking));
        // The marks tell so at once after a start, and the copies only once their edges are listed.
        if (sound.equals(asking)
                || (sound.policyKeys().isEmpty() && hubCache.dialects().hasMarkedStatus(object))) {
            return asking;
        }
        return asking.where(policy -> !placements.isStuck(policy, asking)
                || copies.of(object.key()).stream().anyMatch(copy -> placements.hasWanted(policy, copy)));
    }

    /** Why the targets will stay uncertain, if a policy has a mistake. */
    Optional<Problem> obstacle(PlacementIndex placements) {
        return selection
                .policies()
                .filter(policy -> placements.isStuck(policy, selection))
                .findFirst()
                .map(policy -> new Problem(ProblemReason.HELD, policy.key() + " is invalid"));
    }

    /** Whether the object is to show one edge's status as that is, and not as a fleet's. */
    public boolean wantVerbatim() {
        return isCertain && wish != StatusReturnMode.ALWAYS && targets.size() == 1;
    }

    /** Whether Drover may write an object's status at all. */
    public static boolean canHave(HubObject object, HubQueries hub) {
        return hasWritableStatus(object, hub) && !StatusControllers.keepStatusOf(object, hub);
    }

    /** Whether Drover could write an object's status, if no controller or route kept it. */
    public static boolean hasWritableStatus(HubObject object, HubQueries hub) {
        Kind kind = object.key().kind();
        return !object.key().isContainer()
                && !hub.isInDeletedNamespace(object.key())
                && !hub.dialects().writesStatusOf(object)
                && (hub.hasStatusSubresource(kind) || hub.isCustom(kind));
    }

    /** The targets whose status the object is to show. */
    public Set<CopyKey> shown() {
        return areDisappointed() ? Set.of() : targets;
    }

    /** Whether some ask, and not for what there is. */
    private boolean areDisappointed() {
        return isCertain && wish != StatusReturnMode.NEVER && !wish.isMetBy(targets.size());
    }

    /** Whether the object is to have no status at all, as against one that says that nothing sends it anywhere. */
    public boolean wantEmptied(HubQueries hubCache, PlacementIndex placements, HubObject object) {
        return areDisappointed()
                || (isCertain
                        && wish == StatusReturnMode.NEVER
                        && (hubCache.dialects().hasMarkedStatus(object)
                                || !placements
                                        .selections()
                                        .of(object.key())
                                        .matching()
                                        .isEmpty()));
    }
}
