package dev.drover.status;

import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemEntry;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.CopyReport;
import dev.drover.core.team.Teams;
import dev.drover.placement.PlacementIndex;
import dev.drover.placement.PreviousPolicies;
import dev.drover.placement.rules.MatchingPolicies;
import dev.drover.placement.rules.PolicyDependencyGraph;
import dev.drover.report.ReportBuilder;
import dev.drover.report.ReportCache;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import dev.drover.status.rules.PolicyCounts;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Counts each policy's copies and collects their problems, with a {@link ReportCache} for each policy. The status queue
 * calls it, for one policy from one thread at a time.
 */
public final class PolicyCountsCache {
    private static final Problem UNKNOWN_MATCH =
            new Problem(ProblemReason.HELD, "the rules cannot be evaluated for it");

    private record Entry(PlacementDecision decision, ReportCache<ObjectCounts> byObject) {}

    private final HubQueries hub;
    private final PlacementIndex placements;
    private final CopyQueries copies;
    private final EdgeStateQueries edgeStates;
    private final ReportBuilder reports;
    private final PreviousPolicies previousPolicies;
    private final Map<ObjectKey, Entry> byPolicy = new ConcurrentHashMap<>();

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

    PolicyCounts of(Policy policy, PlacementDecision decision, List<ObjectKey> objects) {
        cacheOf(policy, decision).retainOnly(objects);
        PolicyCounts counts = new PolicyCounts();
        countsByObject(policy, decision, objects).forEach(counts::add);
        addPolicyProblems(policy, decision, counts);
        return counts;
    }

    /** Counts no further than the first object with a copy that is not ready. */
    boolean areAllReady(Policy policy, PlacementDecision decision, List<ObjectKey> objects) {
        return countsByObject(policy, decision, objects).allMatch(PolicyCounts::isReady);
    }

    private Stream<PolicyCounts> countsByObject(Policy policy, PlacementDecision decision, List<ObjectKey> objects) {
        ReportCache<ObjectCounts> byObject = cacheOf(policy, decision);
        long[] changedBefore = objects.stream().mapToLong(copies::changedAt).toArray();
        List<EdgeBlock> blocks = EdgeBlock.of(decision.edges(), toleratedEdges(policy, decision), copies, edgeStates);
        BiFunction<HubObject, MatchingPolicies, ObjectCounts> start = (source, matches) ->
                new ObjectCounts(source.key(), block -> count(policy, decision, source, matches, block));
        return IntStream.range(0, objects.size())
                .mapToObj(at -> byObject.getUntilEdited(objects.get(at), start)
                        .map(counts -> counts.update(blocks, changedBefore[at], copies)))
                .flatMap(Optional::stream);
    }

    @SuppressWarnings("ReferenceEquality")
    private ReportCache<ObjectCounts> cacheOf(Policy policy, PlacementDecision decision) {
        Entry entry = byPolicy.get(policy.key());
        if (entry == null || entry.decision() != decision) {
            entry = new Entry(decision, new ReportCache<>(reports));
            byPolicy.put(policy.key(), entry);
        }
        return entry.byObject();
    }

    /** The unreachable edges whose copies are not counted, though their problems are listed. */
    public Set<String> toleratedEdges(Policy policy, PlacementDecision decision) {
        Set<String> edges = decision.edges();
        return edgeStates.tolerated(edges, policy.tolerance().among(edges.size()));
    }

    void forget(ObjectKey policy) {
        byPolicy.remove(policy);
    }

    private PolicyCounts count(
            Policy policy, PlacementDecision decision, HubObject source, MatchingPolicies matches, EdgeBlock block) {
        PolicyCounts counts = new PolicyCounts();
        boolean isMatchUnknown = matches.unknown().contains(policy);
        Function<CopyKey, CopyReport> reporter = reports.reporterOf(source);
        for (String edge : block.edges()) {
            CopyKey copy = decision.copyOn(edge, source.key());
            if (isMatchUnknown) {
                counts.addBlocker(new ProblemEntry(copy, unknownMatchProblem(policy)));
            } else if (block.tolerated().contains(edge)) {
                Optional<Problem> notReady =
                        reports.forPolicy(policy, reporter.apply(copy), source).notReadyProblem();
                notReady.ifPresent(problem -> counts.addProblem(new ProblemEntry(copy, problem)));
            } else {
                counts.add(reports.forPolicy(policy, reporter.apply(copy), source));
            }
        }
        return counts;
    }

    /** The problem of an object for which a policy's rules cannot be evaluated. */
    public static Problem unknownMatchProblem(Policy policy) {
        return policy.causeOfUnknown().orElse(UNKNOWN_MATCH);
    }

    /** Adds a cycle of policies, a mistyped kind, the kinds that the hub cannot list, and leftover unwanted copies. */
    private void addPolicyProblems(Policy policy, PlacementDecision decision, PolicyCounts counts) {
        Optional<String> firstEdge = decision.edges().stream().findFirst();
        Consumer<Problem> add = problem -> firstEdge.ifPresent(
                edge -> counts.addProblem(new ProblemEntry(edge, policy.key().toString(), problem)));
        PolicyDependencyGraph.cycle(policy, hub.policies())
                .ifPresent(cycle -> add.accept(new Problem(ProblemReason.HELD, cycle)));
        policy.warning(hub.servedKinds()).ifPresent(text -> add.accept(new Problem(ProblemReason.KIND_MISSING, text)));
        policy.causeOfUnknown().ifPresent(add);
        Map<Kind, Problem> unlisted = reports.unlistedKinds(policy);
        for (String edge : decision.edges()) {
            unlisted.forEach((kind, problem) -> counts.addBlocker(new ProblemEntry(edge, kind.name(), problem)));
        }
        leftovers(policy, decision).forEach(counts::addProblem);
    }

    /** The problems of copies that remain on their edges, though the policy no longer wants them or may not. */
    public Stream<ProblemEntry> leftovers(Policy policy, PlacementDecision decision) {
        Optional<String> team = Teams.teamOf(policy.key());
        return team.map(copies::stuckIn)
                .orElseGet(copies::stuck)
                .filter(stuck ->
                        copies.matches(stuck.getKey(), copy -> copy.team().equals(team)))
                .filter(stuck -> belongsTo(policy, decision, stuck.getKey()))
                .map(stuck -> new ProblemEntry(stuck.getKey(), stuck.getValue()));
    }

    /** Whether a copy that remains on its edge is of one of the policy's objects, or may have been. */
    private boolean belongsTo(Policy policy, PlacementDecision decision, CopyKey copy) {
        ObjectKey source = copies.sourceOf(copy);
        if (placements.policyMatches().of(source).policyKeys().contains(policy.key())) {
            // A copy that the policy still targets has been counted already.
            return !decision.edges().contains(copy.edge())
                    || !decision.copyOn(copy.edge(), source).equals(copy);
        }
        Predicate<CopyState> wasWanted = left -> previousPolicies.wanted(policy, copy, left);
        if (policy.sendsNamespaces()) { // Such a policy names no namespace, so its rules may match any object.
            return copies.matches(copy, wasWanted);
        }
        return decision.edges().contains(copy.edge())
                && edgeStates.resourceOf(copy.edge(), source.kind()).stream()
                        .anyMatch(resource -> policy.mightSelect(resource, source))
                // A rule that tests labels admits every name, so only the copy can tell whether the rule matched.
                && copies.matches(copy, wasWanted.or(left -> previousPolicies.wouldSelect(policy, copy, left)));
    }
}
