package dev.drover.monitor;

import dev.drover.core.CopyKey;
import dev.drover.core.EdgeHealth;
import dev.drover.core.HubObject;
import dev.drover.core.ObjectKey;
import dev.drover.core.ProblemEntry;
import dev.drover.core.copy.CopyReport;
import dev.drover.core.copy.ObservedCopy.StatusDigest;
import dev.drover.monitor.FleetCounter.State;
import dev.drover.monitor.rules.EdgeFlags;
import dev.drover.monitor.rules.FleetSnapshot;
import dev.drover.placement.PolicyMatchIndex;
import dev.drover.placement.rules.MatchingPolicies;
import dev.drover.report.ReportBuilder;
import dev.drover.report.ReportCache;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import dev.drover.status.PolicyCountsCache;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Caches one policy's column of the fleet page: the states of its copies on each edge. The page's thread owns it. */
final class PolicyGridCache {
    private static final List<State> STATES = List.of(State.values());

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

    /** For each chosen edge, how many copies are in each state. A kind that the hub cannot list counts as one Held. */
    @SuppressWarnings("EnumOrdinal") // It is the index into STATES, once for each copy.
    Map<String, Map<String, Integer>> count() {
        List<ObjectKey> objects = reports.placements().policyMatches().objectsOf(policy.key());
        states.retainOnly(objects);
        int[][] sums = new int[decision.edges().size()][STATES.size()];
        for (ObjectKey key : objects) {
            states.get(key, this::statesOf).ifPresent(byEdge -> {
                for (int edge = 0; edge < sums.length; edge++) {
                    sums[edge][byEdge.get(edge).ordinal()]++;
                }
            });
        }
        int unlisted = reports.unlistedKinds(policy).size();
        Map<String, Map<String, Integer>> cells = new HashMap<>();
        for (String edge : decision.edges()) {
            int[] sum = sums[cells.size()];
            sum[State.HELD.ordinal()] += unlisted;
            cells.put(edge, named(sum, edge));
        }
        return cells;
    }

    Set<String> edges() {
        return decision.edges();
    }

    Stream<ProblemEntry> problems(String edge) {
        if (!decision.edges().contains(edge)) {
            return Stream.empty();
        }
        PolicyMatchIndex policyMatches = reports.placements().policyMatches();
        Stream<ProblemEntry> ofCopies = policyMatches.objectsOf(policy.key()).stream()
                .flatMap(key -> reports.hub().get(key).stream())
                .map(source -> report(edge, source, policyMatches.of(source.key())))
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

    /** A copy that was ready when its edge last answered takes the edge's state, since it may no longer be. */
    private Map<String, Integer> named(int[] sum, String edge) {
        EdgeHealth health = reports.edgeStates().get(edge).health();
        String readyLabel =
                EdgeFlags.contact(health).map(FleetSnapshot.Flag::word).orElse(State.READY.label());
        Map<String, Integer> counts = new HashMap<>();
        for (int index = 0; index < sum.length; index++) {
            State state = STATES.get(index);
            if (sum[index] > 0) {
                String label = state == State.READY ? readyLabel : state.label();
                counts.merge(label, sum[index], Integer::sum);
            }
        }
        return counts;
    }
}
