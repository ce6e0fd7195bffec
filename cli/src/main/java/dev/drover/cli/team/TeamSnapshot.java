package dev.drover.cli.team;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.cli.hub.BlockingKubeClient;
import dev.drover.cli.hub.PolicyInputTracker;
import dev.drover.cli.hub.TeamOption;
import dev.drover.core.ApiResource;
import dev.drover.core.DroverException;
import dev.drover.core.Kind;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.core.team.Teams;
import dev.drover.hub.ReadOnlyHubWatcher;
import dev.drover.kube.ClientExceptions;
import dev.drover.placement.PlacementIndex;
import dev.drover.sandbox.ConditionWaiter;
import dev.drover.spi.Policy;
import dev.drover.state.CopyIndex;
import dev.drover.state.HubCache;
import dev.drover.status.PolicyInputDigester;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * What an account may read of one team's namespace on the hub, at one moment.
 *
 * @param placements tells which policies select each object. No policy in it has chosen edges
 * @param reports one for each TeamPropagation, sorted by name
 * @param forbidden the kinds that were needed, and that the account may not list
 */
public record TeamSnapshot(
        String namespace, PlacementIndex placements, List<TeamPolicyReport> reports, Set<Kind> forbidden) {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    public static TeamSnapshot read(BlockingKubeClient hub, String namespace) {
        return read(hub, namespace, List.of());
    }

    /** Lists the team's policies, the kinds that they depend on, and any further kinds. */
    public static TeamSnapshot read(BlockingKubeClient hub, String namespace, List<Kind> further) {
        hub.requireInstalled(TeamOption.TEAM_POLICIES, namespace);
        try (ReadOnlyHubWatcher watcher = new ReadOnlyHubWatcher(hub.server(), namespace, System::nanoTime)) {
            HubCache cache = watcher.hubCache();
            PlacementIndex placements = new PlacementIndex(cache, new CopyIndex());
            PolicyInputDigester inputs = new PolicyInputDigester(cache, placements);
            Set<Kind> forbidden = list(watcher, resource -> resource.kind().equals(Kind.TEAM_PROPAGATION));
            forbidden.addAll(list(
                    watcher,
                    resource -> further.contains(resource.kind())
                            || cache.policies().values().stream()
                                    .anyMatch(policy -> inputs.dependsOn(policy, resource))));
            List<TeamPolicyReport> reports = cache.policies().values().stream()
                    .filter(policy -> Teams.isTeamPolicy(policy.key()))
                    .map(policy -> report(policy, watcher, placements))
                    .toList();
            return new TeamSnapshot(namespace, placements, reports, forbidden);
        }
    }

    /** Waits for the first list of each kind that passes the test, and returns the kinds that the hub forbids. */
    private static Set<Kind> list(ReadOnlyHubWatcher watcher, Predicate<ApiResource> isWanted) {
        HubCache cache = watcher.hubCache();
        List<Kind> kinds = cache.discovery().resources().values().stream()
                .filter(isWanted)
                .map(ApiResource::kind)
                .toList();
        ConditionWaiter.until(TIMEOUT, () -> {
            watcher.syncWatches(resource -> kinds.contains(resource.kind()));
            return kinds.stream()
                    .allMatch(kind ->
                            cache.hasListed(kind) || watcher.failure(kind).isPresent());
        });
        for (Kind kind : kinds) {
            if (!cache.hasListed(kind) && !watcher.isForbidden(kind)) {
                Optional<String> cause = watcher.failure(kind).map(ClientExceptions::describe);
                throw new DroverException("the hub has not listed " + kind + ": " + cause.orElse("it does not answer"));
            }
        }
        return kinds.stream().filter(watcher::isForbidden).collect(Collectors.toCollection(HashSet::new));
    }

    private static TeamPolicyReport report(Policy policy, ReadOnlyHubWatcher watcher, PlacementIndex placements) {
        PolicyInputTracker inputs = new PolicyInputTracker(policy.key(), watcher, placements);
        inputs.record(policy);
        JsonNode json = inputs.policyJson();
        Map<String, String> reported = PolicyInputTracker.reportedBy(json);
        Set<ObjectKey> objects = watcher.hubCache()
                .keys()
                .filter(key -> placements.policyMatches().of(key).matchOf(policy.key()) == MatchResult.YES)
                .collect(Collectors.toSet());
        List<Kind> outdated = reported.isEmpty() ? List.of() : inputs.outdatedKinds(reported);
        return new TeamPolicyReport(policy.key(), json, objects, outdated);
    }

    /** Throws if the account may not list a kind. */
    public void requireListed(Kind kind) {
        if (forbidden.contains(kind)) {
            throw new DroverException("this account may not list " + kind + " in " + namespace
                    + "; `drover status` shows the problems of such objects too");
        }
    }
}
