package dev.drover.status;

import dev.drover.core.ApiResource;
import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemEntry;
import dev.drover.core.ProblemReason;
import dev.drover.placement.PlacementIndex;
import dev.drover.placement.PreviousPolicies;
import dev.drover.placement.rules.MatchingPolicies;
import dev.drover.placement.rules.PolicyDependencyGraph;
import dev.drover.report.ReportBuilder;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import dev.drover.state.CopyQueries;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import dev.drover.status.rules.PolicyCounts;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Counts the copies of each policy. An object's copies are counted again only once something that their reports depend
 * on has changed, so an edit costs one object's worth and not the whole policy's.
 */
public final class PolicyCountsCache {
    private static final Problem UNKNOWN_MATCH =
            new Problem(ProblemReason.HELD, "the rules cannot be evaluated for it");

    /** The selection is a new one after an edit of the object, of its Namespace, or of a policy that concerns it. */
    private record Part(long epoch, long changedAt, MatchingPolicies selection, String revision, PolicyCounts counts) {}

    private record Count(PlacementDecision choice, Map<ObjectKey, Part> parts) {}

    private final HubQueries hub;
    private final PlacementIndex placements;
    private final CopyQueries copies;
    private final EdgeStateQueries edgeStates;
    private final ReportBuilder reports;
    private final PreviousPolicies previousPolicies;
    private final Map<ObjectKey, Count> byPolicy = new ConcurrentHashMap<>();

    public PolicyCountsCache(
            HubQueries hub,
            PlacementIndex placements,
            CopyQueries copies,
            EdgeStateQueries edgeStates,
            ReportBuilder reports,
            PreviousPolicies previousPolicies) {
        this.hub = hub;
        this.placements = placements;
        this.copies = copies;
        this.edgeStates = edgeStates;
        this.reports = reports;
        this.previousPolicies = previousPolicies;
    }

    /** For one policy, it is called by one thread at a time. */
    public PolicyCounts of(Policy policy, PlacementDecision decision, List<ObjectKey> objects) {
        Map<ObjectKey, Part> parts = partsOf(policy, decision);
        parts.keySet().retainAll(new HashSet<>(objects));
        PolicyCounts counts = new PolicyCounts();
        objects.forEach(key -> current(parts, policy, decision, key).ifPresent(counts::add));
        addPolicyProblems(policy, decision, counts);
        return counts;
    }

    /** Likewise. It counts no further than the first object with a copy that is not ready. */
    public boolean areAllReady(Policy policy, PlacementDecision decision, List<ObjectKey> objects) {
        Map<ObjectKey, Part> parts = partsOf(policy, decision);
        return objects.stream()
                .allMatch(key -> current(parts, policy, decision, key)
                        .map(PolicyCounts::isReady)
                        .orElse(true));
    }

    @SuppressWarnings("ReferenceEquality")
    private Map<ObjectKey, Part> partsOf(Policy policy, PlacementDecision decision) {
        return byPolicy.compute(
                        policy.key(),
                        (same, last) ->
                                last != null && last.choice() == decision ? last : new Count(decision, new HashMap<>()))
                .parts();
    }

    @SuppressWarnings("ReferenceEquality")
    private Optional<PolicyCounts> current(
            Map<ObjectKey, Part> parts, Policy policy, PlacementDecision decision, ObjectKey key) {
        // Read before all that they stand for, so that a change meanwhile has it counted again.
        long epoch = placements.epoch() + edgeStates.epoch();
        long changedAt = copies.changedAt(key);
        MatchingPolicies selection = placements.selections().of(key);
        HubObject source = hub.get(key).orElse(null);
        if (source == null) {
            return Optional.empty();
        }
        Part part = parts.get(key);
        if (part == null
                || part.epoch() != epoch
                || part.changedAt() != changedAt
                || part.selection() != selection
                || !part.revision().equals(source.revision())
                || key.is(Kind.JOB)) { // Its report also depends on the record of its run.
            part = new Part(epoch, changedAt, selection, source.revision(), count(policy, decision, source, selection));
            parts.put(key, part);
        }
        return Optional.of(part.counts());
    }

    /** The unreachable edges whose copies are not counted, though their problems are listed. */
    public Set<String> toleratedEdges(Policy policy, PlacementDecision decision) {
        return edgeStates.excused(
                decision.edges(), policy.tolerance().among(decision.edges().size()));
    }

    public void forget(ObjectKey policy) {
        byPolicy.remove(policy);
    }

    private PolicyCounts count(
            Policy policy, PlacementDecision decision, HubObject source, MatchingPolicies selection) {
        PolicyCounts counts = new PolicyCounts();
        boolean isMatchUnknown = selection.doubtful().contains(policy);
        Set<String> tolerated = toleratedEdges(policy, decision);
        for (String edge : decision.edges()) {
            CopyKey copy = decision.copyOn(edge, source.key());
            if (isMatchUnknown) {
                counts.addBlocker(new ProblemEntry(copy, unknownMatchProblem(policy)));
            } else if (tolerated.contains(edge)) {
                reports.of(copy, source)
                        .obstacle()
                        .ifPresent(problem -> counts.addProblem(new ProblemEntry(copy, problem)));
            } else {
                counts.add(reports.of(copy, source));
            }
        }
        return counts;
    }

    /** The problem of an object that a policy cannot tell about. */
    public static Problem unknownMatchProblem(Policy policy) {
        return policy.causeOfDoubt().orElse(UNKNOWN_MATCH);
    }

    /** A cycle of policies, a mistyped kind, the kinds that the hub cannot list, and the copies that stay behind. */
    private void addPolicyProblems(Policy policy, PlacementDecision decision, PolicyCounts counts) {
        Stream.of(
                        PolicyDependencyGraph.cycle(policy, hub.policies())
                                .map(cycle -> new Problem(ProblemReason.HELD, cycle)),
                        policy.warning(hub.servedKinds())
                                .map(warning -> new Problem(ProblemReason.KIND_MISSING, warning)),
                        policy.causeOfDoubt())
                .flatMap(Optional::stream)
                .forEach(problem -> decision.edges().stream()
                        .findFirst()
                        .ifPresent(edge -> counts.addProblem(
                                new ProblemEntry(edge, policy.key().toString(), problem))));
        for (ApiResource resource : hub.catalog().resources().values()) {
            Problem unlisted = hub.listing(resource.kind()).problem();
            if (unlisted != null && policy.mightSelect(resource)) {
                decision.edges()
                        .forEach(edge -> counts.addBlocker(
                                new ProblemEntry(edge, resource.kind().name(), unlisted)));
            }
        }
        leftovers(policy, decision).forEach(counts::addProblem);
    }

    /** What keeps the copies that a policy has let go of, or cannot tell about, on their edges. */
    public Stream<ProblemEntry> leftovers(Policy policy, PlacementDecision decision) {
        return copies.stuck().entrySet().stream()
                .filter(stuck -> belongsTo(policy, decision, stuck.getKey()))
                .map(stuck -> new ProblemEntry(stuck.getKey(), stuck.getValue()));
    }

    /** Whether a copy that stays behind is one of a policy's objects, or may have been. */
    private boolean belongsTo(Policy policy, PlacementDecision decision, CopyKey copy) {
        ObjectKey source = copies.sourceOf(copy);
        if (placements.selections().of(source).policyKeys().contains(policy.key())) {
            // Otherwise it has been counted as a target.
            return !decision.edges().contains(copy.edge())
                    || !decision.copyOn(copy.edge(), source).equals(copy);
        }
        if (policy.sendsNamespaces()) { // Its rules name none, so by those it may have had any object.
            return copies.get(copy)
                    .filter(left -> previousPolicies.wanted(policy, copy, left))
                    .isPresent();
        }
        return decision.edges().contains(copy.edge())
                && edgeStates
                        .get(copy.edge())
                        .catalog()
                        .find(source.kind())
                        .filter(resource -> policy.mightSelect(resource, source))
                        .isPresent()
                // A rule that tests labels admits every name, so only the copy can tell whether the rule matched.
                && copies.get(copy)
                        .filter(left -> previousPolicies.wanted(policy, copy, left)
                                || previousPolicies.wouldSelect(policy, copy, left))
                        .isPresent();
    }
}
