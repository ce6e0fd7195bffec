package dev.drover.placement.rules;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.Ownership;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.core.copy.PlacementVerdict.Wanted;
import dev.drover.core.copy.SyncOptions;
import dev.drover.core.team.GrantResult;
import dev.drover.core.team.TeamRights;
import dev.drover.core.team.Teams;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** Decides whether the admins' policies or a team's count for a copy, and what the team's EdgeGrant adds to it. */
public final class TeamRules {
    private static final Predicate<Policy> IS_ADMINS = policy -> !Teams.isTeamPolicy(policy.key());

    private TeamRules() {}

    /** Drops a team's policies where it has no grant, so that no state of theirs can keep a copy on that edge. */
    public static MatchingPolicies withinGrant(MatchingPolicies matches, GrantResult grant) {
        return grant.isDenied() ? matches.where(IS_ADMINS) : matches;
    }

    /** The admins' policies if any of them may send the object to the edge, and otherwise the team's. */
    public static MatchingPolicies deciding(
            MatchingPolicies matches, String edge, Function<Policy, PlacementDecision> decisions) {
        MatchingPolicies admins = matches.where(IS_ADMINS);
        boolean isForAdmins = admins.equals(matches)
                || admins.policies().anyMatch(policy -> PlacementRules.mayInclude(decisions.apply(policy), edge));
        return isForAdmins ? admins : matches.where(IS_ADMINS.negate());
    }

    /** Whether it is certain that an admin's policy sends the object to the edge. */
    public static boolean isSentByAdmin(
            MatchingPolicies matches, String edge, Function<Policy, PlacementDecision> decisions) {
        return matches.matching().stream()
                .filter(IS_ADMINS)
                .anyMatch(policy -> decisions.apply(policy).edges().contains(edge));
    }

    /** Adds the grant's rights to a team's copy, and to the team's Namespace. Any other verdict stays as it is. */
    public static PlacementVerdict underGrant(PlacementVerdict verdict, GrantResult grant) {
        if (!(verdict instanceof Wanted wanted)
                || !(isTeams(wanted) || wanted.source().key().is(Kind.NAMESPACE))) {
            return verdict;
        }
        TeamRights rights = grant.rights();
        if (rights == null) {
            return grant.isDenied() && !isTeams(wanted) ? verdict : PlacementVerdict.Unknown.PENDING;
        }
        return new Wanted(wanted.source(), wanted.requests(), wanted.options().with(rights), wanted.share());
    }

    public static boolean isTeams(Wanted wanted) {
        return !wanted.requests().isEmpty()
                && Teams.isTeamPolicy(wanted.requests().get(0).policy());
    }

    /**
     * The verdict on a team's Namespace that no admin's policy sends. Unlike another Namespace that only its contents
     * need, it is updated, since its Pod Security level follows the grant.
     */
    public static Wanted teamNamespace(Wanted implied, TeamRights rights, DeletionPolicy recorded) {
        SyncOptions options =
                new SyncOptions(false, recorded, false, implied.options().isSuspended());
        return new Wanted(implied.source(), List.of(), options.with(rights));
    }

    /** The verdict on the RoleBinding that gives a team's user the grant's ClusterRole. */
    public static Wanted binding(String namespace, TeamRights rights) {
        String group = Kind.ROLE_BINDING.group();
        ObjectNode binding = Json.object().put("apiVersion", group + "/v1").put("kind", Kind.ROLE_BINDING.name());
        binding.putObject("metadata")
                .put("namespace", namespace)
                .put("name", Teams.bindingIn(namespace).name())
                .putObject("annotations")
                .put(Ownership.RECREATE, "true"); // A RoleBinding's roleRef is immutable.
        binding.putObject("roleRef")
                .put("apiGroup", group)
                .put("kind", "ClusterRole")
                .put("name", rights.clusterRole());
        binding.putArray("subjects")
                .addObject()
                .put("apiGroup", group)
                .put("kind", "User")
                .put("name", Teams.userOf(namespace));
        return new Wanted(
                HubObject.of(binding),
                List.of(),
                new SyncOptions(false, DeletionPolicy.DELETE, false, false).with(rights));
    }
}
