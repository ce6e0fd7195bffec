package dev.drover.preview;

import static dev.drover.core.MessageText.firstFew;
import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HubObject;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.core.ProblemReason;
import dev.drover.placement.PlacementIndex;
import dev.drover.placement.rules.BuiltInExclusions;
import dev.drover.placement.rules.MatchingPolicies;
import dev.drover.preview.PlacementExplanation.EdgePlacement;
import dev.drover.preview.PlacementExplanation.RuledOut;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import dev.drover.spi.SchedulingContext;
import dev.drover.spi.SelectionCandidate;
import dev.drover.spi.SkipReason;
import dev.drover.state.EdgeState;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/** Builds the {@link PlacementExplanation} for one hub object, once the policies have chosen their edges. */
public final class PlacementExplainer {
    private final HubQueries hub;
    private final PlacementIndex placements;
    private final EdgeStateQueries edgeStates;
    private final BiFunction<Policy, Set<String>, SchedulingContext> contextFactory;
    private final ObjectKey key;
    private final Optional<HubObject> object;
    private final MatchingPolicies selection;
    private final String excluded;
    private final Map<ObjectKey, SchedulingContext> contexts = new HashMap<>();

    /** The object is empty if the hub has none of this key, as after a deletion that has yet to reach every edge. */
    public PlacementExplainer(
            HubQueries hub,
            PlacementIndex placements,
            EdgeStateQueries edgeStates,
            BiFunction<Policy, Set<String>, SchedulingContext> contextFactory,
            ObjectKey key,
            Optional<HubObject> object) {
        this.hub = hub;
        this.placements = placements;
        this.edgeStates = edgeStates;
        this.contextFactory = contextFactory;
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

    public PlacementExplanation explain(List<CopyPlan> copies) {
        Map<String, List<CopyPlan>> byEdge =
                copies.stream().collect(groupingBy(each -> each.copy().edge()));
        List<RuledOut> ruledOut = object.filter(each -> excluded.isEmpty()).flatMap(hub::candidate).stream()
                .flatMap(candidate -> hub.policies().values().stream()
                        .filter(policy -> selection.matchOf(policy.key()) == MatchResult.NO)
                        .map(policy -> ruledOut(policy, skipReason(policy, candidate))))
                .toList();
        List<EdgePlacement> edges = hub.edges().stream()
                .sorted(comparing(EdgeClusterSpec::name))
                .map(edge -> placementOn(edge, byEdge.getOrDefault(edge.name(), List.of())))
                .toList();
        return new PlacementExplanation(key.toString(), excluded, ruledOut, edges);
    }

    /** An edge has two copies if one is in a renamed Namespace. The one that is not Ready then speaks for both. */
    private EdgePlacement placementOn(EdgeClusterSpec edge, List<CopyPlan> copies) {
        List<CopyPlan> wanted = copies.stream().filter(CopyPlan::isWanted).toList();
        boolean isWanted = !wanted.isEmpty();
        CopyPlan copy = (isWanted ? wanted : copies)
                .stream().min(comparing(each -> each.state().equals("Ready"))).orElse(null);
        List<ObjectKey> sendingPolicies =
                copies.stream().flatMap(each -> each.policies().stream()).toList();
        List<RuledOut> rejections = selection
                .policies()
                .filter(policy -> !sendingPolicies.contains(policy.key()))
                .map(policy -> ruledOut(policy, skipReason(policy, edge)))
                .toList();
        EdgeState state = edgeStates.get(edge.name());
        String absenceState = state.isOpen() ? "Absent" : ProblemReason.UNREACHABLE.text();
        String absenceMessage = state.isOpen() ? "" : state.health().message();
        return new EdgePlacement(
                edge.name(),
                isWanted,
                sendingPolicies.stream().map(hub.dialects()::nameOf).toList(),
                isWanted ? wanted.stream().map(this::whySent).collect(joining("; ")) : whyNot(rejections),
                rejections,
                copy == null ? absenceState : copy.state(),
                copy == null ? absenceMessage : copy.message());
    }

    private static SkipReason skipReason(Policy policy, SelectionCandidate candidate) {
        return BuiltInExclusions.reason(candidate.object(), policy)
                .map(why -> new SkipReason("kind", "it never selects this object, since " + why))
                .orElseGet(() -> policy.whySkipped(candidate));
    }

    private SkipReason skipReason(Policy policy, EdgeClusterSpec edge) {
        PlacementDecision decision = placements.decision(policy);
        if (decision instanceof PlacementDecision.Failed failed) {
            return new SkipReason("clusters", failed.reason());
        }
        if (decision.edges().contains(edge.name())) {
            String cause = policy.specError().orElse("it cannot be evaluated for this object");
            return new SkipReason("spec", cause + ", so a copy stays as it is");
        }
        SchedulingContext scheduling =
                contexts.computeIfAbsent(policy.key(), same -> contextFactory.apply(policy, decision.edges()));
        return policy.whySkipped(scheduling, edge);
    }

    private String whySent(CopyPlan copy) {
        if (copy.policies().isEmpty()) {
            return "copies in it need it";
        }
        ObjectKey identity = copy.copy().object();
        List<String> names = copy.policies().stream()
                .map(policy -> hub.dialects().nameOf(policy)
                        + (selection.neededBy().contains(policy) ? " (dependencies)" : ""))
                .toList();
        return "by " + firstFew(names) + (identity.equals(key) ? "" : ", as " + identity);
    }

    private String whyNot(List<RuledOut> rejections) {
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

    private RuledOut ruledOut(Policy policy, SkipReason skipReason) {
        return new RuledOut(hub.dialects().nameOf(policy.key()), skipReason.field(), skipReason.message());
    }
}
