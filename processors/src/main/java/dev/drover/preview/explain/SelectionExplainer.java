package dev.drover.preview.explain;

import static dev.drover.core.MessageText.firstFew;

import dev.drover.core.HubObject;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.core.team.Teams;
import dev.drover.placement.PlacementIndex;
import dev.drover.placement.rules.BuiltInExclusions;
import dev.drover.placement.rules.MatchingPolicies;
import dev.drover.preview.explain.PlacementExplanation.RuledOut;
import dev.drover.spi.Policy;
import dev.drover.spi.SelectionCandidate;
import dev.drover.spi.SkipReason;
import dev.drover.state.HubQueries;
import java.util.List;
import java.util.Optional;

/** Tells why policies do not select one hub object. It needs to know nothing of the edges. */
public final class SelectionExplainer {
    private final HubQueries hub;
    private final ObjectKey key;
    private final Optional<HubObject> object;
    private final MatchingPolicies selection;
    private final String excluded;

    /** The object is empty if the hub has none of this key, as after a deletion that has yet to reach every edge. */
    public SelectionExplainer(PlacementIndex placements, ObjectKey key, Optional<HubObject> object) {
        this.hub = placements.hub();
        this.key = key;
        this.object = object;
        this.selection = placements.policyMatches().of(key);
        this.excluded = object.flatMap(this::exclusion).orElse("");
    }

    private Optional<String> exclusion(HubObject hubObject) {
        if (hub.dialects().excludes(hubObject)) {
            return Optional.of("it is one of Drover's own objects");
        }
        if (hub.isInDeletedNamespace(key)) {
            return Optional.of("its Namespace has been deleted");
        }
        boolean isSelectable = hub.policies().values().stream()
                .anyMatch(policy -> BuiltInExclusions.reason(hubObject, policy).isEmpty());
        return isSelectable ? Optional.empty() : BuiltInExclusions.reason(hubObject);
    }

    /** Why no policy can select the object. Empty if some policy can. */
    public String excluded() {
        return excluded;
    }

    /** The policies that do not select the object. Those of other teams are left out, since none of them ever could. */
    public List<RuledOut> ruledOut() {
        return object.filter(each -> excluded.isEmpty()).flatMap(hub::candidate).stream()
                .flatMap(candidate -> hub.policies().values().stream()
                        .filter(policy -> Teams.teamOf(policy.key()).stream().allMatch(key.namespace()::equals))
                        .filter(policy -> selection.matchOf(policy.key()) == MatchResult.NO)
                        .map(policy -> ruledOut(policy, skipReason(policy, candidate))))
                .toList();
    }

    private static SkipReason skipReason(Policy policy, SelectionCandidate candidate) {
        return BuiltInExclusions.reason(candidate.object(), policy)
                .map(why -> new SkipReason("kind", "it never selects this object, since " + why))
                .orElseGet(() -> policy.whySkipped(candidate));
    }

    /** Why the object does not go to an edge, given the policies that select it and pass over that edge. */
    public String whyNot(List<RuledOut> rejections) {
        if (object.isEmpty()) {
            return "it is not on the hub";
        }
        if (!excluded.isEmpty()) {
            return "it is never selected";
        }
        return rejections.isEmpty()
                ? "no policy's objects select it"
                : firstFew(rejections.stream()
                        .map(rejection ->
                                rejection.policy() + ": " + rejection.field() + " (" + rejection.message() + ")")
                        .toList());
    }

    RuledOut ruledOut(Policy policy, SkipReason skipReason) {
        return new RuledOut(hub.dialects().nameOf(policy.key()), skipReason.field(), skipReason.message());
    }
}
