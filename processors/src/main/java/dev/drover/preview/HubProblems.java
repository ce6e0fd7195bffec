package dev.drover.preview;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.state.HubQueries;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * The problems that the statuses of policies and EdgeClusters list on the hub. A preview takes from them what it cannot
 * find out itself, because only a write or the passing of time shows it.
 */
final class HubProblems {
    private static final Set<ProblemReason> WRITE_FAILURES =
            Set.of(ProblemReason.REJECTED, ProblemReason.DROPPED, ProblemReason.FORBIDDEN, ProblemReason.CONTESTED);

    private record CopyName(String edge, String object) {}

    private final Map<CopyName, Problem> listed = new HashMap<>();

    HubProblems(HubQueries hub) {
        hub.dialects().reportingKinds().stream()
                .flatMap(kind -> hub.keys(kind).stream())
                .flatMap(key -> hub.get(key).stream())
                .flatMap(object -> object.status().tree().path("problems").valueStream())
                .forEach(this::add);
    }

    private void add(JsonNode entry) {
        CopyName copy = new CopyName(
                entry.path("cluster").asText(), entry.path("object").asText());
        ProblemReason.parse(entry.path("reason").asText())
                .ifPresent(reason -> listed.put(
                        copy, new Problem(reason, entry.path("message").asText())));
    }

    /** Adds why a change is still pending, or a deletion still under way. The hub may be behind on any other copy. */
    CopyPlan addTo(CopyPlan copyPlan) {
        Problem problem = listed.get(
                new CopyName(copyPlan.copy().edge(), copyPlan.copy().object().toString()));
        if (problem == null || copyPlan.problem() != null) {
            return copyPlan;
        }
        PlannedChange change = copyPlan.change();
        boolean applies = change == null
                ? !copyPlan.isWanted() && problem.reason() == ProblemReason.HELD
                : !change.isHeld() && WRITE_FAILURES.contains(problem.reason());
        return applies ? copyPlan.withProblem(problem) : copyPlan;
    }
}
