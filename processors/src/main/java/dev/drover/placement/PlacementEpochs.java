package dev.drover.placement;

import dev.drover.core.ObjectKey;
import dev.drover.core.team.NamespaceGrants;
import dev.drover.core.team.Teams;
import dev.drover.placement.rules.MatchingPolicies;
import dev.drover.spi.Policy;
import dev.drover.state.HubQueries;
import dev.drover.state.PolicyIndex;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Tells when a result that was computed from policies and their choices of edges is out of date. Each team has an epoch
 * of its own, so that its edits void nobody else's results. The {@link PlacementIndex} counts the choices here, and any
 * thread may ask. Read an epoch before what it stands for.
 */
public final class PlacementEpochs {

    /** A result is valid while its epoch stays equal. {@code ofFleet} covers edges, CRDs and the admins' policies. */
    public record Epoch(long ofFleet, long teamEdits, long teamCommits, NamespaceGrants grants) {}

    /** The key of the admins among those of the teams. No namespace has this name. */
    private static final String ADMINS = "";

    private final HubQueries hub;
    private final Map<String, Long> commits = new ConcurrentHashMap<>();

    PlacementEpochs(HubQueries hub) {
        this.hub = hub;
    }

    /** Call this after the choice is in force. */
    void recordCommit(ObjectKey policy) {
        commits.merge(Teams.teamOf(policy).orElse(ADMINS), 1L, Long::sum);
    }

    /** Drops a team's count once its last policy has gone. */
    void forget(ObjectKey policy) {
        Teams.teamOf(policy)
                .ifPresent(team -> commits.computeIfPresent(
                        team,
                        (same, count) -> hub.policyIndex().ofTeam(team).all().isEmpty() ? null : count));
    }

    /** The epoch of a policy's team, or of the admins. No copy is sent by both, so neither depends on the other. */
    public Epoch of(Policy policy) {
        boolean isTeams = Teams.isTeamPolicy(policy.key());
        return of(policy.key().namespace(), !isTeams, isTeams);
    }

    /** The epoch of an object. The admins' policies, and its team's, count only if one of them is among its matches. */
    public Epoch of(ObjectKey object, MatchingPolicies matches) {
        return of(
                object.ownNamespace(),
                matches.policies().anyMatch(policy -> !Teams.isTeamPolicy(policy.key())),
                matches.policies().anyMatch(policy -> Teams.isTeamPolicy(policy.key())));
    }

    private Epoch of(String namespace, boolean withAdmins, boolean withTeam) {
        PolicyIndex policies = hub.policyIndex();
        return new Epoch(
                hub.controlEdits() + (withAdmins ? policies.ofAdmins().version() + commitsOf(ADMINS) : 0),
                withTeam ? policies.ofTeam(namespace).version() : 0,
                withTeam ? commitsOf(namespace) : 0,
                hub.grantsOf(namespace));
    }

    private long commitsOf(String team) {
        return commits.getOrDefault(team, 0L);
    }
}
