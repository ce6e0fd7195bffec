package dev.drover.preview;

import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HubObject;
import dev.drover.core.MatchResult;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.core.ProblemReason;
import dev.drover.placement.CachedSchedulingContext;
import dev.drover.placement.PlacementIndex;
import dev.drover.placement.rules.BuiltInExclusions;
import dev.drover.placement.rules.MatchingPolicies;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import dev.drover.spi.SchedulingContext;
import dev.drover.spi.SelectionCandidate;
import dev.drover.spi.SkipReason;
import dev.drover.state.CopyQueries;
import dev.drover.state.EdgeState;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import dev.drover.state.JobRunIndex;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Asks the policies about one object, once they have chosen their edges. */
final class PlacementExplainer {
    private final HubQueries hub;
    private final PlacementIndex placements;
    private final CopyQueries copyIndex;
    private final EdgeStateQueries edgeStates;
    private final JobRunIndex jobRuns;
    private final ObjectKey key;
    private final Optional<HubObject> object;
    private final MatchingPolicies selection;
    private final String excluded;
    private final Map<ObjectKey, SchedulingContext> views = new HashMap<>();

    /** The object is empty if the hub has none of this key, as after a deletion that has yet to reach every edge. */
    PlacementExplainer(
            HubQueries hub,
            PlacementIndex placements,
            CopyQueries copyIndex,
            EdgeStateQueries edgeStates,
            JobRunIndex jobRuns,
            ObjectKey key,
            Optional<HubObject> object) {
        this.hub = hub;
        this.placements = placements;
        this.copyIndex = copyIndex;
        this.edgeStates = edgeStates;
        this.jobRuns = jobRuns;
        this.key = key;
        this.object = object;
        this.selection = placements.selections().of(key);
        this.excluded = object.flatMap(this::exclusion).orElse("");
    }

    private Optional<String> exclusion(HubObject subject) {
        if (hub.dialects().excludes(subject)) {
            return Optional.of("it is one of Drover's own objects");
        }
        if (hub.isInDeletedNamespace(key)) {
            return Optional.of("its Namespace has been deleted");
        }
        boolean isAsked = hub.policies().values().stream()
                .anyMatch(policy -> BuiltInExclusions.reason(subject, policy).isEmpty());
        return isAsked ? Optional.empty() : BuiltInExclusions.reason(subject);
    }

    PlacementExplanation explain(List<CopyPlan> copies) {
        Map<String, List<CopyPlan>> byEdge = copies.stream()
                .collect(Collectors.groupingBy(each -> each.copy().edge()));
        List<PlacementExplanation.Veto> passedOver =
                object.filter(each -> excluded.isEmpty()).flatMap(hub::subject).stream()
                        .flatMap(candidate -> hub.policies().values().stream()
                                .filter(policy -> selection.by(policy.key()) == MatchResult.NO)
                                .map(policy -> veto(policy, objection(policy, candidate))))
                        .toList();
        return new PlacementExplanation(
                key.toString(),
                excluded,
                passedOver,
                hub.edges().stream()
                        .sorted(Comparator.comparing(EdgeClusterSpec::name))
                        .map(edge -> destination(edge, byEdge.getOrDefault(edge.name(), List.of())))
                        .toList());
    }

    /** An edge has two copies if one is in a renamed Namespace. The one that is not Ready then speaks for both. */
    private PlacementExplanation.Destination destination(EdgeClusterSpec edge, List<CopyPlan> copies) {
        List<CopyPlan> wanted = copies.stream().filter(CopyPlan::isWanted).toList();
        boolean isWanted = !wanted.isEmpty();
        CopyPlan copy = (isWanted ? wanted : copies)
                .stream()
                        .min(Comparator.comparing(each -> each.state().equals("Ready")))
                        .orElse(null);
        List<ObjectKey> senders =
                copies.stream().flatMap(each -> each.policies().stream()).toList();
        List<PlacementExplanation.Veto> vetoes = selection
                .policies()
                .filter(policy -> !senders.contains(policy.key()))
                .map(policy -> veto(policy, objection(policy, edge)))
                .toList();
        EdgeState state = edgeStates.get(edge.name());
        String absence = state.isOpen() ? "Absent" : ProblemReason.UNREACHABLE.word();
        String silence = state.isOpen() ? "" : state.health().message();
        return new PlacementExplanation.Destination(
                edge.name(),
                isWanted,
                senders.stream().map(hub.dialects()::nameOf).toList(),
                isWanted ? wanted.stream().map(this::whySent).collect(Collectors.joining("; ")) : whyNot(vetoes),
                vetoes,
                copy == null ? absence : copy.state(),
                copy == null ? silence : copy.message());
    }

    private static SkipReason objection(Policy policy, SelectionCandidate candidate) {
        return BuiltInExclusions.reason(candidate.object(), policy)
                .map(why -> new SkipReason("kind", "it never selects this object, since " + why))
                .orElseGet(() -> policy.objection(candidate));
    }

    private SkipReason objection(Policy policy, EdgeClusterSpec edge) {
        PlacementDecision decision = placements.choice(policy);
        if (decision instanceof PlacementDecision.Failed failed) {
            return new SkipReason("clusters", failed.reason());
        }
        if (decision.edges().contains(edge.name())) {
            return new SkipReason(
                    "spec",
                    policy.mistake().orElse("it cannot be evaluated for this object") + ", so a copy stays as it is");
        }
        SchedulingContext scheduling = views.computeIfAbsent(
                policy.key(),
                same -> new CachedSchedulingContext(
                        placements, copyIndex, edgeStates, jobRuns, policy, hub, decision.edges()));
        return policy.objection(scheduling, edge);
    }

    private String whySent(CopyPlan copy) {
        if (copy.policies().isEmpty()) {
            return "copies in it need it";
        }
        ObjectKey identity = copy.copy().object();
        return "by "
                + MessageText.few(copy.policies().stream()
                        .map(policy -> hub.dialects().nameOf(policy)
                                + (selection.neededBy().contains(policy) ? " (dependencies)" : ""))
                        .toList())
                + (identity.equals(key) ? "" : ", as " + identity);
    }

    private String whyNot(List<PlacementExplanation.Veto> vetoes) {
        if (object.isEmpty()) {
            return "it is not on the hub";
        }
        if (!excluded.isEmpty()) {
            return "it is never selected";
        }
        return vetoes.isEmpty()
                ? "no policy's objects select it"
                : MessageText.few(vetoes.stream()
                        .map(veto -> veto.policy() + ": " + veto.field() + " (" + veto.message() + ")")
                        .toList());
    }

    private PlacementExplanation.Veto veto(Policy policy, SkipReason objection) {
        return new PlacementExplanation.Veto(
                hub.dialects().nameOf(policy.key()), objection.field(), objection.message());
    }
}
