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
    private static final Problem DOUBT = new Problem(ProblemReason.HELD, "the rules cannot be evaluated for it");

    /** The selection is a new one after an edit of the object, of its Namespace, or of a policy that concerns it. */
    private record Part(long epoch, long changedAt, MatchingPolicies selection, String revision, PolicyCounts tally) {}

    private record Count(PlacementDecision choice, Map<ObjectKey, Part> parts) {}

    private final HubQueries hub;
    private final PlacementIndex placements;
    private final CopyQueries copies;
    private final EdgeStateQueries edgeStates;
    private final ReportBuilder reports;
    private final PreviousPolicies previousPolicies;
    private final Map<ObjectKey, Count> counts = new ConcurrentHashMap<>();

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
        PolicyCounts tally = new PolicyCounts();
        objects.forEach(key -> current(parts, policy, decision, key).ifPresent(tally::add));
        addObstacles(policy, decision, tally);
        return tally;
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
        return counts.compute(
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
        return Optional.of(part.tally());
    }

    /** The unreachable edges whose copies are not counted, though their problems are listed. */
    public Set<String> excused(Policy policy, PlacementDecision decision) {
        return edgeStates.excused(
                decision.edges(), policy.tolerance().among(decision.edges().size()));
    }

    public void forget(ObjectKey policy) {
        counts.remove(policy);
    }

    private PolicyCounts count(
            Policy policy, PlacementDecision decision, HubObject source, MatchingPolicies selection) {
        PolicyCounts tally = new PolicyCounts();
        boolean isDoubtful = selection.doubtful().contains(policy);
        Set<String> excused = excused(policy, decision);
        for (String edge : decision.edges()) {
            CopyKey copy = decision.copyOn(edge, source.key());
            if (isDoubtful) {
                tally.obstruct(new ProblemEntry(copy, doubtOf(policy)));
            } else if (excused.contains(edge)) {
                reports.of(copy, source).obstacle().ifPresent(problem -> tally.note(new ProblemEntry(copy, problem)));
            } else {
                tally.add(reports.of(copy, source));
            }
        }
        return tally;
    }

    /** The problem of an object that a policy cannot tell about. */
    public static Problem doubtOf(Policy policy) {
        return policy.causeOfDoubt().orElse(DOUBT);
    }

    /** A cycle of policies, a mistyped kind, the kinds that the hub cannot list, and the copies that stay behind. */
    private void addObstacles(Policy policy, PlacementDecision decision, PolicyCounts tally) {
        Stream.of(
                        PolicyDependencyGraph.cycle(policy, hub.policies())
                                .map(cycle -> new Problem(ProblemReason.HELD, cycle)),
                        policy.warning(hub.servedKinds()).map(words -> new Problem(ProblemReason.KIND_MISSING, words)),
                        policy.causeOfDoubt())
                .flatMap(Optional::stream)
                .forEach(problem -> decision.edges().stream()
                        .findFirst()
                        .ifPresent(edge ->
                                tally.note(new ProblemEntry(edge, policy.key().toString(), problem))));
        for (ApiResource resource : hub.catalog().resources().values()) {
            Problem unlisted = hub.listing(resource.kind()).problem();
            if (unlisted != null && policy.mightSelect(resource)) {
                decision.edges()
                        .forEach(edge -> tally.obstruct(
                                new ProblemEntry(edge, resource.kind().name(), unlisted)));
            }
        }
        leftovers(policy, decision).forEach(tally::note);
    }

    /** What keeps the copies that a policy has let go of, or cannot tell about, on their edges. */
    public Stream<ProblemEntry> leftovers(Policy policy, PlacementDecision decision) {
        return copies.stuck().entrySet().stream()
                .filter(stuck -> concerns(policy, decision, stuck.getKey()))
                .map(stuck -> new ProblemEntry(stuck.getKey(), stuck.getValue()));
    }

    /** Whether a copy that stays behind is one of a policy's objects, or may have been. */
    private boolean concerns(Policy policy, PlacementDecision decision, CopyKey copy) {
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
