package dev.drover.preview.explain;

import static dev.drover.core.MessageText.firstFew;
import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HubObject;
import dev.drover.core.ObjectKey;
import dev.drover.core.ProblemReason;
import dev.drover.core.team.Teams;
import dev.drover.placement.PlacementIndex;
import dev.drover.placement.rules.MatchingPolicies;
import dev.drover.placement.rules.TeamRules;
import dev.drover.preview.CopyPlan;
import dev.drover.preview.explain.PlacementExplanation.EdgePlacement;
import dev.drover.preview.explain.PlacementExplanation.RuledOut;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import dev.drover.spi.SchedulingContext;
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
    private final MatchingPolicies selection;
    private final SelectionExplainer selectionExplainer;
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
        this.selection = placements.policyMatches().of(key);
        this.selectionExplainer = new SelectionExplainer(placements, key, object);
    }

    public PlacementExplanation explain(List<CopyPlan> copies) {
        Map<String, List<CopyPlan>> byEdge =
                copies.stream().collect(groupingBy(each -> each.copy().edge()));
        List<EdgePlacement> edges = hub.edges().stream()
                .sorted(comparing(EdgeClusterSpec::name))
                .map(edge -> placementOn(edge, byEdge.getOrDefault(edge.name(), List.of())))
                .toList();
        return new PlacementExplanation(
                key.toString(), selectionExplainer.excluded(), selectionExplainer.ruledOut(), edges);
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
                .map(policy -> selectionExplainer.ruledOut(policy, skipReason(policy, edge)))
                .toList();
        EdgeState state = edgeStates.get(edge.name());
        String absenceState = state.isOpen() ? "Absent" : ProblemReason.UNREACHABLE.text();
        String absenceMessage = state.isOpen() ? "" : state.health().message();
        return new EdgePlacement(
                edge.name(),
                isWanted,
                sendingPolicies.stream().map(hub.dialects()::nameOf).toList(),
                isWanted
                        ? wanted.stream().map(this::whySent).collect(joining("; "))
                        : selectionExplainer.whyNot(rejections),
                rejections,
                copy == null ? absenceState : copy.state(),
                copy == null ? absenceMessage : copy.message());
    }

    private SkipReason skipReason(Policy policy, EdgeClusterSpec edge) {
        PlacementDecision decision = placements.decision(policy);
        if (decision instanceof PlacementDecision.Failed failed) {
            return new SkipReason("clusters", failed.reason());
        }
        if (decision.edges().contains(edge.name())) {
            if (Teams.isTeamPolicy(policy.key())
                    && TeamRules.isSentByAdmin(selection, edge.name(), placements::decision)) {
                return new SkipReason("spec", "an admin's policy sends this copy, so the team's has no say in it");
            }
            String cause = policy.specError().orElse("it cannot be evaluated for this object");
            return new SkipReason("spec", cause + ", so a copy stays as it is");
        }
        SchedulingContext scheduling =
                contexts.computeIfAbsent(policy.key(), same -> contextFactory.apply(policy, decision.edges()));
        return policy.whySkipped(scheduling, edge);
    }

    private String whySent(CopyPlan copy) {
        if (copy.policies().isEmpty()) {
            return Teams.isBinding(key) ? "it gives the team the rights of its EdgeGrant" : "copies in it need it";
        }
        ObjectKey identity = copy.copy().object();
        List<String> names = copy.policies().stream()
                .map(policy -> hub.dialects().nameOf(policy)
                        + (selection.neededBy().contains(policy) ? " (dependencies)" : ""))
                .toList();
        return "by " + firstFew(names) + (identity.equals(key) ? "" : ", as " + identity);
    }
}
