package dev.drover.monitor;

import dev.drover.core.CopyKey;
import dev.drover.core.EdgeHealth;
import dev.drover.core.HubObject;
import dev.drover.core.ObjectKey;
import dev.drover.core.ProblemEntry;
import dev.drover.core.copy.CopyReport;
import dev.drover.core.copy.ObservedCopy.StatusDigest;
import dev.drover.monitor.FleetCounter.State;
import dev.drover.monitor.rules.Since;
import dev.drover.placement.PolicyMatchIndex;
import dev.drover.placement.rules.MatchingPolicies;
import dev.drover.report.ReportBuilder;
import dev.drover.report.ReportCache;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import dev.drover.status.PolicyCountsCache;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Caches one policy's column of the fleet page: the states of its copies on each edge. The page's thread owns it. */
final class PolicyGridCache {
    private static final List<State> STATES = List.of(State.values());

    /** For each chosen edge, how many copies are in each state, and since when one has been in the worst of those. */
    record Cells(Map<String, Map<String, Integer>> counts, Map<String, Since> since) {}

    private final ReportBuilder reports;
    private final Policy policy;
    private final PlacementDecision decision;

    /** For each object, the state of its copy on each chosen edge, in the order of the edges. */
    private final ReportCache<List<State>> states;

    PolicyGridCache(ReportBuilder reports, Policy policy, PlacementDecision decision) {
        this.reports = reports;
        this.policy = policy;
        this.decision = decision;
        this.states = new ReportCache<>(reports);
    }

    /** A policy that is edited, or chooses other edges, needs a new cache. */
    @SuppressWarnings("ReferenceEquality")
    boolean isFor(Policy current, PlacementDecision currentDecision) {
        return policy == current && decision.equals(currentDecision);
    }

    /** A kind that the hub cannot list counts as one Held. */
    @SuppressWarnings("EnumOrdinal") // It is the index into STATES, once for each copy.
    Cells count(HistoryBean history) {
        List<ObjectKey> objects = reports.placements().policyMatches().objectsOf(policy.key());
        states.retainOnly(objects);
        List<String> edges = List.copyOf(decision.edges());
        int[][] sums = new int[edges.size()][STATES.size()];
        Map<String, Map<State, Since>> times = new HashMap<>();
        for (ObjectKey key : objects) {
            states.get(key, this::statesOf).ifPresent(byEdge -> {
                for (int index = 0; index < sums.length; index++) {
                    State state = byEdge.get(index);
                    // The copies on a lost edge all have that edge's time.
                    if ((sums[index][state.ordinal()]++ == 0 || state != State.UNREACHABLE) && state != State.READY) {
                        String edge = edges.get(index);
                        history.since(decision.copyOn(edge, key), state)
                                .ifPresent(since -> times.computeIfAbsent(edge, same -> new EnumMap<>(State.class))
                                        .merge(state, since, Since::earlier));
                    }
                }
            });
        }

        int unlisted = reports.unlistedKinds(policy).size();
        Cells cells = new Cells(new HashMap<>(), new HashMap<>());
        for (String edge : edges) {
            int[] sum = sums[cells.counts().size()];
            sum[State.HELD.ordinal()] += unlisted;
            cells.counts().put(edge, named(sum, edge));
            State.WORST_FIRST.stream()
                    .filter(state -> times.containsKey(edge) && sum[state.ordinal()] > 0)
                    .findFirst()
                    .map(worst -> times.getOrDefault(edge, Map.of()).get(worst))
                    .ifPresent(since -> cells.since().put(edge, since));
        }
        return cells;
    }

    Set<String> edges() {
        return decision.edges();
    }

    /** None if the policy has not chosen the edge. */
    Stream<CopyReport> reportsOn(String edge) {
        PolicyMatchIndex policyMatches = reports.placements().policyMatches();
        List<ObjectKey> objects = decision.edges().contains(edge) ? policyMatches.objectsOf(policy.key()) : List.of();
        return objects.stream()
                .flatMap(key -> reports.hub().get(key).stream())
                .map(source -> report(edge, source, policyMatches.of(source.key())));
    }

    Stream<ProblemEntry> problems(String edge) {
        if (!decision.edges().contains(edge)) {
            return Stream.empty();
        }
        Stream<ProblemEntry> ofCopies = reportsOn(edge)
                .flatMap(report -> Stream.concat(report.notReadyProblem().stream(), report.warning().stream())
                        .map(problem -> new ProblemEntry(report.copy(), problem)));
        Stream<ProblemEntry> ofKinds = reports.unlistedKinds(policy).entrySet().stream()
                .map(unlisted -> new ProblemEntry(edge, unlisted.getKey().name(), unlisted.getValue()));
        return Stream.concat(ofCopies, ofKinds);
    }

    private List<State> statesOf(HubObject source, MatchingPolicies matches) {
        return decision.edges().stream()
                .map(edge -> State.of(report(edge, source, matches)))
                .toList();
    }

    private CopyReport report(String edge, HubObject source, MatchingPolicies matches) {
        CopyKey copy = decision.copyOn(edge, source.key());
        return matches.unknown().contains(policy)
                ? new CopyReport(copy, false, PolicyCountsCache.unknownMatchProblem(policy), StatusDigest.NONE)
                : reports.of(copy, source);
    }

    private Map<String, Integer> named(int[] sum, String edge) {
        EdgeHealth health = reports.edgeStates().get(edge).health();
        Map<String, Integer> counts = new HashMap<>();
        for (int index = 0; index < sum.length; index++) {
            State state = STATES.get(index);
            if (sum[index] > 0) {
                counts.merge(state.wordOn(health), sum[index], Integer::sum);
            }
        }
        return counts;
    }
}
