package dev.drover.report;

import dev.drover.core.CanonicalJson;
import dev.drover.core.CopyKey;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.EdgeHealth;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.Problem;
import dev.drover.core.ProblemEntry;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.CopyReport;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.core.copy.RenderInputs;
import dev.drover.core.team.Teams;
import dev.drover.placement.PlacementIndex;
import dev.drover.placement.RenderInputsCheck;
import dev.drover.placement.rules.TeamRules;
import dev.drover.report.rules.ReadinessRules;
import dev.drover.restart.RestartPlanner;
import dev.drover.spi.Policy;
import dev.drover.spi.StatusReturnMode;
import dev.drover.state.BrakeState;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import dev.drover.state.EdgeState;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import dev.drover.state.JobRunIndex;
import dev.drover.state.RestoreGuard;
import dev.drover.status.rules.EdgeClusterStatus;
import dev.drover.status.rules.TopProblems;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads from the caches whether a copy is current and ready, and the facts behind an EdgeCluster's status. */
public record ReportBuilder(
        HubQueries hub,
        PlacementIndex placements,
        CopyQueries copies,
        EdgeStateQueries edgeStates,
        JobRunIndex jobRuns,
        RestoreGuard restoreGuard,
        BrakeState brakeState,
        RestartPlanner restarts) {
    public StatusTargets statusTargets(HubObject object) {
        return StatusTargets.of(hub, placements, copies, object);
    }

    /** Whether an object is to have no status at all, as against a status which says that no edge is targeted. */
    public boolean isToBeEmptied(HubObject object, StatusTargets targets) {
        if (!targets.isCertain() || targets.mode() != StatusReturnMode.NEVER) {
            return targets.isTargetCountUnsuitable();
        }
        return hub.dialects().hasReturnedStatus(object)
                || !placements.policyMatches().of(object.key()).matching().isEmpty();
    }

    /** The kinds that a policy might select and that the hub fails to list, each with its problem. */
    public Map<Kind, Problem> unlistedKinds(Policy policy) {
        Map<Kind, Problem> unlisted = new LinkedHashMap<>();
        hub.discovery().resources().forEach((kind, resource) -> {
            Problem problem = hub.syncState(kind).problem();
            if (problem != null && policy.mightSelect(resource)) {
                unlisted.put(kind, problem);
            }
        });
        return unlisted;
    }

    /** A report for each target. If the targets are not certain, one more report stands for the unknown ones. */
    public List<CopyReport> of(HubObject source, StatusTargets statusTargets) {
        List<CopyReport> reports = new ArrayList<>();
        Function<CopyKey, CopyReport> reporter = reporterOf(source);
        counted(source, statusTargets).forEach(target -> reports.add(reporter.apply(target)));
        if (!statusTargets.isCertain()) {
            CopyKey undecided = new CopyKey("its undecided edges", source.key());
            Problem problem = statusTargets.invalidPolicyProblem(placements).orElse(null);
            reports.add(new CopyReport(undecided, false, problem, ObservedCopy.StatusDigest.NONE));
        }
        return reports;
    }

    /** Stops at the first target that is not ready. */
    public boolean areAllReady(HubObject source, StatusTargets statusTargets) {
        return counted(source, statusTargets).stream().map(reporterOf(source)).allMatch(CopyReport::isReady);
    }

    /** The targets that count. The admins' policies decide that for the copies they send, and a team's for the rest. */
    private Collection<CopyKey> counted(HubObject source, StatusTargets statusTargets) {
        Set<CopyKey> targets = statusTargets.toAggregate();
        Map<Boolean, List<Policy>> byIsTeams = statusTargets.requesters().matching().stream()
                .collect(Collectors.partitioningBy(policy -> Teams.isTeamPolicy(policy.key())));
        List<Policy> ofTeam = byIsTeams.getOrDefault(true, List.of());
        List<Policy> ofAdmins = byIsTeams.getOrDefault(false, List.of());
        if (ofTeam.isEmpty() || ofAdmins.isEmpty()) {
            return withoutTolerated(targets, statusTargets.requesters().matching());
        }
        Set<CopyKey> teams = targets.stream()
                .filter(copy -> ofTeam.stream().anyMatch(policy -> placements.hasSay(policy, copy, source.key())))
                .collect(Collectors.toSet());
        List<CopyKey> admins =
                targets.stream().filter(copy -> !teams.contains(copy)).toList();
        Set<CopyKey> counted = new HashSet<>(withoutTolerated(admins, ofAdmins));
        counted.addAll(withoutTolerated(teams, ofTeam));
        return targets.stream().filter(counted::contains).toList();
    }

    /** The targets, without the unreachable ones if every one of the policies tolerates that many. */
    private Collection<CopyKey> withoutTolerated(Collection<CopyKey> targets, List<Policy> policies) {
        int allowance = policies.stream()
                .filter(policy -> !placements.decision(policy).edges().isEmpty())
                .mapToInt(policy -> policy.tolerance()
                        .among(placements.decision(policy).edges().size()))
                .min()
                .orElse(0);
        if (allowance == 0) {
            return targets;
        }
        List<String> edges = targets.stream().map(CopyKey::edge).distinct().toList();
        Set<String> tolerated = edgeStates.tolerated(edges, allowance);
        return targets.stream().filter(copy -> !tolerated.contains(copy.edge())).toList();
    }

    public CopyReport of(CopyKey key, HubObject source) {
        return of(key, source, inputs -> placements.isWantedWith(key, source.key(), inputs));
    }

    /** As {@link #of(CopyKey, HubObject)}, for many copies of one object in one computation. */
    public Function<CopyKey, CopyReport> reporterOf(HubObject source) {
        RenderInputsCheck check = placements.renderInputsCheck(source.key());
        return key -> of(key, source, inputs -> check.isWantedWith(key, inputs));
    }

    /** An edit of a policy or an edge counts at once, though its copies may have yet to be rendered again. */
    private CopyReport of(CopyKey key, HubObject source, Predicate<RenderInputs> isWanted) {
        CopyState copy = copies.get(key).orElseGet(() -> CopyState.of(source.key()));
        return of(
                key,
                copy,
                wantedRendering(copy),
                inputs -> inputs.revision().equals(source.revision()) && isWanted.test(inputs));
    }

    /**
     * The report for a policy's status. Why an admin's policy holds a copy, or fails to render it, is not shown to a
     * team, since that names the admins' policies, overrides and edges.
     */
    public CopyReport forPolicy(Policy policy, CopyReport report, HubObject source) {
        CopyKey key = report.copy();
        Problem problem = report.problem();
        if (problem == null
                || (problem.reason() != ProblemReason.HELD && problem.reason() != ProblemReason.RENDER_FAILED)
                || !Teams.isTeamPolicy(policy.key())
                || !TeamRules.isSentByAdmin(
                        placements.policyMatches().of(source.key()), key.edge(), placements::decision)) {
            return report;
        }
        Problem plain = new Problem(problem.reason(), "an admin's policy sends this copy, and has yet to deliver it");
        return new CopyReport(key, report.isCurrent(), plain, report.statusDigest(), report.share());
    }

    /** The report on a copy as measured against what a stored revision wants of it. */
    public CopyReport of(CopyKey key, CopyState copy, PlacementVerdict.Wanted fromRevision) {
        return of(key, copy, copy.rendering(true), fromRevision.renderInputs()::equals);
    }

    /** Whether a copy is ready with what its edge is meant to hold: its revision, or the hub's present object. */
    public boolean isReadyAsDelivered(CopyKey key, HubObject source) {
        return copies.get(key)
                .filter(copy -> copy.fromRevision() != null)
                .map(copy -> of(key, copy, copy.rendering(true), inputs -> true))
                .orElseGet(() -> of(key, source))
                .isReady();
    }

    private static CopyState.@Nullable Rendering wantedRendering(CopyState copy) {
        return copy.isWanted() ? copy.rendering() : null;
    }

    /** The report as of the copy's last reconcile, which is much cheaper than checking whether another is due. */
    public CopyReport asLastReconciled(CopyKey key, CopyState copy) {
        return of(key, copy, wantedRendering(copy), inputs -> true);
    }

    private CopyReport of(
            CopyKey key,
            CopyState copy,
            CopyState.@Nullable Rendering rendering,
            Predicate<RenderInputs> isRenderCurrent) {
        ObservedCopy observed = copy.observed();
        ObservedCopy.StatusDigest digest = observed == null ? ObservedCopy.StatusDigest.NONE : observed.statusDigest();
        EdgeHealth health = edgeStates.get(key.edge()).health();
        if (health.is(EdgeHealth.State.DOWN)) {
            return new CopyReport(key, false, new Problem(ProblemReason.UNREACHABLE, health.message()), digest);
        }
        boolean isCurrent = rendering != null
                && copy.isInSyncWith(rendering.put())
                && isRenderCurrent.test(rendering.inputs())
                && restarts.isCurrent(key, rendering);
        if (isCurrent && observed == null) {
            // A Job that has run and gone, a hook that has expired, or a Namespace that is used as it is.
            digest = jobRuns.startedRun(key)
                    .filter(run -> rendering != null
                            && run.uid().equals(rendering.put().origin().uid()))
                    .map(run -> ReadinessRules.of(run.asJob()))
                    .orElseGet(() -> new ObservedCopy.StatusDigest(CanonicalJson.EMPTY, 0, true, null));
        } else if (hub.crds().declaresConditions(copy.source().kind())) {
            digest = ReadinessRules.expectingConditions(digest);
        }
        OptionalInt share = isCurrent && rendering != null ? rendering.inputs().share() : OptionalInt.empty();
        return new CopyReport(key, isCurrent, isCurrent ? copy.delivery().problem() : copy.problem(), digest, share);
    }

    /** An edge's own problems: the copies that cannot be withdrawn, and the kinds that cannot be listed. */
    public List<ProblemEntry> leftovers(String edge) {
        List<ProblemEntry> problems = new ArrayList<>();
        copies.stuck(edge).forEach(stuck -> problems.add(new ProblemEntry(stuck.getKey(), stuck.getValue())));
        Map<Kind, Problem> unlisted = edgeStates.get(edge).listingProblems();
        unlisted.forEach((kind, problem) -> problems.add(new ProblemEntry(edge, kind.name(), problem)));
        return problems;
    }

    public EdgeClusterStatus of(EdgeClusterSpec edge) {
        EdgeState state = edgeStates.get(edge.name());
        TopProblems problems = new TopProblems();
        leftovers(edge.name()).forEach(problems::add);
        Optional<Problem> search = state.unsearched().problem();
        search.ifPresent(problem -> problems.add(new ProblemEntry(edge.name(), "API groups", problem)));
        EdgeClusterStatus.Safeguards safeguards = new EdgeClusterStatus.Safeguards(
                brakeState.get().explain(edge.name()), restoreGuard.isBehind(edge.name()), state.hasLeft());
        return new EdgeClusterStatus(
                edge,
                state.health(),
                edgeStates.listingFailure(edge.name()),
                new EdgeClusterStatus.Versions(state.version(), state.agent().version()),
                copies.count(edge.name()),
                placements.isDrainCounted(edge, edgeStates.get(edge.name())),
                state.unsearched(),
                safeguards,
                problems.toList());
    }
}
