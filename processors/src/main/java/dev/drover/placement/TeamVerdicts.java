package dev.drover.placement;

import dev.drover.core.CopyKey;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.core.copy.RemovalMode;
import dev.drover.core.team.GrantResult;
import dev.drover.core.team.TeamRights;
import dev.drover.core.team.Teams;
import dev.drover.placement.rules.PlacementRules;
import dev.drover.placement.rules.TeamRules;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import dev.drover.state.HubQueries;
import java.util.Optional;
import java.util.function.BiPredicate;

/** Decides on the two copies that Drover makes for a team on an edge, and on how a team's own copies leave the edge. */
public record TeamVerdicts(HubQueries hub, PlacementIndex placements, CopyQueries copies, TeamEvictions evictions) {
    private static final PlacementVerdict AWAITING_WITHDRAWAL = PlacementVerdict.Unknown.because(
            "the Roles and RoleBindings that the team made with its former ClusterRole are withdrawn first");

    /**
     * The verdict on a team's RoleBinding, which stays while the grant does and the team has any copy on the edge.
     *
     * @param withoutSource the verdict on a copy whose hub object does not exist
     */
    PlacementVerdict ofBinding(CopyKey key, PlacementVerdict withoutSource) {
        String team = key.object().namespace();
        GrantResult grant = hub.grantFor(team, key.edge());
        TeamRights rights = grant.rights();
        if (rights == null) {
            return grant.isDenied() ? withoutSource : PlacementVerdict.Unknown.PENDING;
        }
        // No copy of the team's is written until the RoleBinding has the new role. So a RoleBinding that the team made
        // for its own user cannot carry the former role over.
        if (copies.in(key.namespace(), (object, copy) -> Teams.confersRights(object.kind()))
                .anyMatch(evictions::hasFormerRole)) {
            return AWAITING_WITHDRAWAL;
        }
        if (isBindingNeeded(key)) {
            return TeamRules.binding(team, rights);
        }
        return placements.isDecided(key) ? withoutSource : PlacementVerdict.Unknown.PENDING;
    }

    /** Whether a team with a grant has a copy beside its RoleBinding that is, or may be, wanted. */
    boolean isBindingNeeded(CopyKey binding) {
        BiPredicate<ObjectKey, CopyState> needsIt =
                (object, copy) -> (!copy.isUnwanted() || copy.fromRevision() != null)
                        && copy.team().isPresent();
        return hub.grantFor(binding.object().namespace(), binding.edge()).rights() != null
                && copies.in(binding.namespace(), needsIt).findAny().isPresent();
    }

    /** The verdict on a Namespace that only its contents need, with the Pod Security level of a grant, if any. */
    PlacementVerdict ofImpliedNamespace(CopyKey key, ObjectKey source, boolean isSuspended) {
        PlacementVerdict.Wanted implied = PlacementRules.impliedNamespace(source, isSuspended);
        GrantResult grant = hub.grantFor(key.object().name(), key.edge());
        TeamRights rights = grant.rights();
        if (rights == null) {
            return grant.isDenied() ? implied : PlacementVerdict.Unknown.PENDING;
        }
        DeletionPolicy recorded =
                copies.observed(key).map(copy -> copy.spec().deletionPolicy()).orElse(DeletionPolicy.DELETE);
        return TeamRules.teamNamespace(implied, rights, recorded);
    }

    /** How an unwanted copy of a team's leaves if its grant no longer allows it. Empty if the usual rules apply. */
    Optional<RemovalMode> forcedRemoval(CopyKey key) {
        Optional<String> team =
                copies.observed(key).flatMap(copy -> copy.provenance().team());
        boolean isForced = team.isPresent()
                && (hub.grantFor(key.object().namespace(), key.edge()).isDenied() || evictions.hasFormerRole(key));
        return isForced
                ? Optional.of(key.object().is(Kind.PVC) ? RemovalMode.RELEASE : RemovalMode.DELETE)
                : Optional.empty();
    }
}
