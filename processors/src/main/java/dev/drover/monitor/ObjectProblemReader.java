package dev.drover.monitor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.CopyKey;
import dev.drover.core.EdgeHealth;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemEntry;
import dev.drover.core.copy.CopyReport;
import dev.drover.monitor.rules.ObjectProblems;
import dev.drover.placement.PlacementIndex;
import dev.drover.placement.rules.TeamRules;
import dev.drover.report.ReportBuilder;
import dev.drover.spi.PlacementDecision;
import dev.drover.state.CopyState;
import dev.drover.state.HubQueries;
import java.util.ArrayList;
import java.util.List;

/** Reads the problems of one hub object's copies from the caches, whichever policies send it. It holds no lock. */
public record ObjectProblemReader(ReportBuilder reports) {
    /** The problems that the last reconcile of each copy found. */
    ObjectProblems problemsOf(List<CopyKey> copies) {
        List<ProblemEntry> entries = new ArrayList<>();
        boolean isComplete = true;
        for (CopyKey key : copies) {
            CopyState copy = reports.copies().get(key).orElse(null);
            if (copy == null || reports.hub().edge(key.edge()).isEmpty()) {
                continue;
            }
            Problem problem = copy.problem();
            if (copy.isUnwanted()) {
                isComplete &= problem != null;
            } else {
                CopyReport report = reports.asLastReconciled(key, copy);
                isComplete &= !report.isInProgress();
                problem = report.warning().or(report::notReadyProblem).orElse(null);
            }
            if (problem != null) {
                entries.add(new ProblemEntry(key, problem));
            }
        }
        return new ObjectProblems(entries, isComplete);
    }

    /** Whether, since the start, Drover has learnt of every copy that the object should have or may still have. */
    boolean knowsAllCopiesOf(ObjectKey object) {
        HubQueries hub = reports.hub();
        PlacementIndex placements = reports.placements();
        return hub.hasSynced()
                && placements
                        .policiesConcerning(object)
                        .noneMatch(policy -> placements.decision(policy) instanceof PlacementDecision.Waiting)
                && placements.targets(object).stream()
                        .allMatch(copy -> reports.copies().get(copy).isPresent())
                && hub.edges().stream()
                        .noneMatch(edge ->
                                reports.edgeStates().get(edge.name()).health().is(EdgeHealth.State.UNHEARD));
    }

    /** Whether a grant covers an object's namespace, and an admin's policy sends the object to this edge. */
    boolean isAdminsInTeamNamespace(ObjectKey object, String edge) {
        PlacementIndex placements = reports.placements();
        return reports.hub().isGranted(object.namespace()) != MatchResult.NO
                && TeamRules.isSentByAdmin(placements.policyMatches().of(object), edge, placements::decision);
    }

    /** The stored statuses of the policies that select an object, each in the form of a Propagation's. */
    List<JsonNode> policyStatusesOf(ObjectKey object) {
        HubQueries hub = reports.hub();
        return reports.placements()
                .policyMatches()
                .of(object)
                .policies()
                .flatMap(policy -> hub.get(policy.key()).stream())
                .map(policy -> hub.dialects()
                        .translate(policy.key().kind(), policy.status().tree()))
                .toList();
    }
}
