package dev.drover.preview;

import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.state.HubQueries;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** The problems that policies and EdgeClusters list on the hub, for those that only a write or time can show. */
final class HubProblems {
    private static final Set<ProblemReason> OF_WRITES =
            Set.of(ProblemReason.REJECTED, ProblemReason.DROPPED, ProblemReason.FORBIDDEN, ProblemReason.CONTESTED);

    private record Place(String edge, String object) {}

    private final Map<Place, Problem> listed = new HashMap<>();

    HubProblems(HubQueries hub) {
        hub.dialects().reportingKinds().stream()
                .flatMap(kind -> hub.keys(kind).stream())
                .flatMap(key -> hub.get(key).stream())
                .flatMap(object -> object.status().tree().path("problems").valueStream())
                .forEach(each -> ProblemReason.parse(each.path("reason").asText())
                        .ifPresent(reason -> listed.put(
                                new Place(
                                        each.path("cluster").asText(),
                                        each.path("object").asText()),
                                new Problem(reason, each.path("message").asText()))));
    }

    /** Adds why a change is still pending, or a deletion still under way. The hub may be behind on any other copy. */
    CopyPlan addTo(CopyPlan copyPlan) {
        Problem problem = listed.get(
                new Place(copyPlan.copy().edge(), copyPlan.copy().object().toString()));
        if (problem == null || copyPlan.problem() != null) {
            return copyPlan;
        }
        PlannedChange change = copyPlan.change();
        boolean stands = change == null
                ? !copyPlan.isWanted() && problem.reason() == ProblemReason.HELD
                : !change.isHeld() && OF_WRITES.contains(problem.reason());
        return stands ? copyPlan.with(problem) : copyPlan;
    }
}
