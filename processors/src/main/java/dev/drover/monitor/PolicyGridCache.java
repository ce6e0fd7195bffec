package dev.drover.monitor;

import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.ProblemEntry;
import dev.drover.core.copy.CopyReport;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.monitor.rules.EdgeFlags;
import dev.drover.monitor.rules.FleetSnapshot;
import dev.drover.placement.PlacementIndex;
import dev.drover.placement.PolicyMatchIndex;
import dev.drover.placement.rules.MatchingPolicies;
import dev.drover.report.ReportBuilder;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import dev.drover.state.CopyQueries;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import dev.drover.status.PolicyCountsCache;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One policy's copies, edge by edge. Like {@link PolicyCountsCache}, it looks at an object's copies again only after a change
 * that concerns them, so a quiet fleet costs a sum. For one thread at a time.
 */
final class PolicyGridCache {
    private static final List<FleetMetrics.State> STATES = List.of(FleetMetrics.State.values());

    /** All that an object's reports depend on. */
    private record Basis(long epoch, long changedAt, MatchingPolicies selection, String revision) {}

    /** The state of an object's copy on each chosen edge, in their order. */
    private record Line(Basis basis, List<FleetMetrics.State> states) {}

    private final HubQueries hub;
    private final PlacementIndex placements;
    private final CopyQueries copies;
    private final EdgeStateQueries edgeStates;
    private final ReportBuilder reports;
    private final Policy policy;
    private final PlacementDecision decision;
    private Map<ObjectKey, Line> lines = Map.of();

    PolicyGridCache(
            HubQueries hub,
            PlacementIndex placements,
            CopyQueries copies,
            EdgeStateQueries edgeStates,
            ReportBuilder reports,
            Policy policy) {
        this.hub = hub;
        this.placements = placements;
        this.copies = copies;
        this.edgeStates = edgeStates;
        this.reports = reports;
        this.policy = policy;
        this.decision = placements.choice(policy);
    }

    /** Whether it is still of use: a policy that is edited, or chooses again, needs new cells. */
    @SuppressWarnings("ReferenceEquality")
    boolean isOf(Policy current) {
        return policy == current && decision.equals(placements.choice(current));
    }

    /** For each chosen edge, how many copies are in each state. A kind that the hub cannot list is one more held. */
    @SuppressWarnings("EnumOrdinal") // It is the index into STATES, once for each copy.
    Map<String, Map<String, Integer>> count() {
        Map<ObjectKey, Line> next = new HashMap<>();
        int[][] sums = new int[decision.edges().size()][STATES.size()];
        for (ObjectKey key : placements.selections().objectsOf(policy.key())) {
            line(key).ifPresent(line -> {
                next.put(key, line);
                for (int edge = 0; edge < sums.length; edge++) {
                    sums[edge][line.states().get(edge).ordinal()]++;
                }
            });
        }
        lines = next;
        int unlisted = unlisted("").size();
        Map<String, Map<String, Integer>> cells = new HashMap<>();
        for (String edge : decision.edges()) {
            int[] sum = sums[cells.size()];
            sum[FleetMetrics.State.HELD.ordinal()] += unlisted;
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
        PolicyMatchIndex policyMatches = placements.selections();
        Stream<ProblemEntry> ofCopies = policyMatches.objectsOf(policy.key()).stream()
                .flatMap(key -> hub.get(key).stream())
                .map(source -> report(edge, source, policyMatches.of(source.key())))
                .flatMap(report -> Stream.concat(report.obstacle().stream(), report.warning().stream())
                        .map(problem -> new ProblemEntry(report.copy(), problem)));
        return Stream.concat(ofCopies, unlisted(edge).stream());
    }

    private Optional<Line> line(ObjectKey key) {
        // Read first, so that a change during the count shows in the next.
        long epoch = placements.epoch() + edgeStates.epoch();
        long changedAt = copies.changedAt(key);
        MatchingPolicies selection = placements.selections().of(key);
        return hub.get(key).map(source -> {
            Basis basis = new Basis(epoch, changedAt, selection, source.revision());
            Line last = lines.get(key);
            // A Job's report also depends on the record of its run.
            if (last != null && last.basis().equals(basis) && !key.is(Kind.JOB)) {
                return last;
            }
            return new Line(
                    basis,
                    decision.edges().stream()
                            .map(edge -> FleetMetrics.State.of(report(edge, source, selection)))
                            .toList());
        });
    }

    private CopyReport report(String edge, HubObject source, MatchingPolicies selection) {
        CopyKey copy = decision.copyOn(edge, source.key());
        return selection.doubtful().contains(policy)
                ? new CopyReport(
                        copy, false, PolicyCountsCache.unknownMatchProblem(policy), ObservedCopy.Condition.NONE)
                : reports.of(copy, source);
    }

    private List<ProblemEntry> unlisted(String edge) {
        List<ProblemEntry> findings = new ArrayList<>();
        hub.catalog()
                .resources()
                .forEach((kind, resource) -> Optional.ofNullable(
                                hub.listing(kind).problem())
                        .filter(problem -> policy.mightSelect(resource))
                        .ifPresent(problem -> findings.add(new ProblemEntry(edge, kind.name(), problem))));
        return findings;
    }

    /** A copy that was ready when its edge last answered takes the edge's state, since it may no longer be. */
    private Map<String, Integer> named(int[] sum, String edge) {
        Optional<FleetSnapshot.Note> silence =
                EdgeFlags.contact(edgeStates.get(edge).health());
        Map<String, Integer> counts = new HashMap<>();
        for (int index = 0; index < sum.length; index++) {
            FleetMetrics.State state = STATES.get(index);
            if (sum[index] > 0) {
                String word = state == FleetMetrics.State.READY
                        ? silence.map(FleetSnapshot.Note::word).orElse(state.word())
                        : state.word();
                counts.merge(word, sum[index], Integer::sum);
            }
        }
        return counts;
    }
}
