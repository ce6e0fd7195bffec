package dev.drover.forecast;

import dev.drover.model.Problem;
import dev.drover.model.Reason;
import dev.drover.store.HubStore;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** The problems that policies and EdgeClusters list on the hub, for those that only a write or time can show. */
final class HubProblems {
    private static final Set<Reason> OF_WRITES =
            Set.of(Reason.REJECTED, Reason.DROPPED, Reason.FORBIDDEN, Reason.CONTESTED);

    private record Place(String edge, String object) {}

    private final Map<Place, Problem> listed = new HashMap<>();

    HubProblems(HubStore hub) {
        hub.dialects().reportingKinds().stream()
                .flatMap(kind -> hub.keys(kind).stream())
                .flatMap(key -> hub.get(key).stream())
                .flatMap(object -> object.status().tree().path("problems").valueStream())
                .forEach(each -> Reason.parse(each.path("reason").asText())
                        .ifPresent(reason -> listed.put(
                                new Place(
                                        each.path("cluster").asText(),
                                        each.path("object").asText()),
                                new Problem(reason, each.path("message").asText()))));
    }

    /** Adds why a change is still pending, or a deletion still under way. The hub may be behind on any other copy. */
    Prospect addTo(Prospect prospect) {
        Problem problem = listed.get(
                new Place(prospect.copy().edge(), prospect.copy().object().toString()));
        if (problem == null || prospect.problem() != null) {
            return prospect;
        }
        Change change = prospect.change();
        boolean stands = change == null
                ? !prospect.isWanted() && problem.reason() == Reason.HELD
                : !change.isHeld() && OF_WRITES.contains(problem.reason());
        return stands ? prospect.with(problem) : prospect;
    }
}
