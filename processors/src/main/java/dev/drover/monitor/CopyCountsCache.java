package dev.drover.monitor;

import com.github.benmanes.caffeine.cache.Interner;
import dev.drover.core.CopyKey;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.Ticker;
import dev.drover.core.copy.CopyReport;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.monitor.FleetCounter.ProblemLabels;
import dev.drover.monitor.FleetCounter.State;
import dev.drover.report.ReportBuilder;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * Keeps the fleet's counts of copies and problems, and recounts only the hub objects that have changed. Any thread may
 * mark an object as changed. The queue {@code census} makes all other calls, one at a time.
 */
final class CopyCountsCache {
    /** A copy's state also depends on a few facts that mark no object, such as the schema of its CRD. */
    private static final Duration BETWEEN_FULL_COUNTS = Duration.ofMinutes(1);

    /** The counts of one hub object's copies. */
    private record Tally(Map<State, Long> states, Map<ProblemLabels, Long> problems) {}

    private final ReportBuilder reports;
    private final CopyQueries copies;
    private final Ticker ticker;
    private final Set<ObjectKey> changed = ConcurrentHashMap.newKeySet();
    private final Map<ObjectKey, Tally> byObject = new HashMap<>();
    private final Tally total = new Tally(new EnumMap<>(State.class), new HashMap<>());

    /** Most objects have the same counts, also when many edges are lost. */
    private final Interner<Tally> tallies = Interner.newWeakInterner();

    private Set<String> edges = Set.of();
    private long outageVersion;
    private long fullCountAt;
    private boolean wasSumWrong;

    CopyCountsCache(ReportBuilder reports, Ticker ticker) {
        this.reports = reports;
        this.copies = reports.copies();
        this.ticker = ticker;
        this.fullCountAt = ticker.nanos();
    }

    void markChanged(ObjectKey object) {
        changed.add(object);
    }

    Map<State, Long> states() {
        return Map.copyOf(total.states());
    }

    Map<ProblemLabels, Long> problems() {
        return Map.copyOf(total.problems());
    }

    /** Brings the counts up to date. */
    void refresh() {
        Set<ObjectKey> due = new HashSet<>();
        for (ObjectKey object : List.copyOf(changed)) {
            changed.remove(object);
            due.add(object);
        }
        Set<String> present =
                reports.hub().edges().stream().map(EdgeClusterSpec::name).collect(Collectors.toSet());
        long outages = reports.edgeStates().outageVersion();
        boolean isFull = !present.equals(edges)
                || outages != outageVersion
                || ticker.hasPassed(BETWEEN_FULL_COUNTS, fullCountAt);
        edges = present;
        outageVersion = outages;
        if (!isFull) {
            due.forEach(this::recount);
            // A copy that still waits for its first reconcile has not marked its object. Most do so within a second.
            boolean isSumWrong = edges.stream().mapToLong(copies::count).sum()
                    != total.states().values().stream()
                            .mapToLong(Long::longValue)
                            .sum();
            isFull = isSumWrong && wasSumWrong;
            wasSumWrong = isSumWrong;
        }
        if (isFull) {
            due.addAll(byObject.keySet());
            edges.forEach(edge -> copies.forEach(edge, (key, copy) -> due.add(copy.source())));
            due.forEach(this::recount);
            fullCountAt = ticker.nanos();
            wasSumWrong = false;
        }
    }

    private void recount(ObjectKey object) {
        Tally tally = new Tally(new EnumMap<>(State.class), new HashMap<>());
        for (CopyKey key : copies.of(object)) {
            if (edges.contains(key.edge())) {
                copies.get(key).ifPresent(copy -> count(key, copy, tally));
            }
        }
        Tally before = tally.states().isEmpty() ? byObject.remove(object) : byObject.put(object, tallies.intern(tally));
        if (before != null) {
            addToTotal(before, -1);
        }
        addToTotal(tally, 1);
    }

    private void count(CopyKey key, CopyState copy, Tally tally) {
        State state = State.UNWANTED;
        Problem problem = copy.problem();
        if (!isUnwanted(key, copy)) {
            CopyReport report = reports.asLastReconciled(key, copy);
            state = State.of(report);
            problem = report.notReadyProblem().orElse(null);
        }
        tally.states().merge(state, 1L, Long::sum);
        if (problem != null) {
            tally.problems().merge(new ProblemLabels(key.edge(), problem.reason()), 1L, Long::sum);
        }
    }

    /** A Namespace or CRD is not marked as unwanted until its contents have gone, so placement is asked directly. */
    private boolean isUnwanted(CopyKey key, CopyState copy) {
        if (copy.isUnwanted() || !key.object().isContainer() || copy.isWanted() || copy.problem() != null) {
            return copy.isUnwanted();
        }
        changed.add(copy.source()); // The verdict can change while the copy does not.
        return reports.placements().verdict(key, copy.source(), false) instanceof PlacementVerdict.Unwanted;
    }

    private void addToTotal(Tally tally, int sign) {
        addTo(total.states(), tally.states(), sign);
        addTo(total.problems(), tally.problems(), sign);
    }

    /** A count that reaches zero is removed. */
    private static <K> void addTo(Map<K, Long> sums, Map<K, Long> counts, int sign) {
        counts.forEach(
                (key, count) -> sums.merge(key, sign * count, (sum, more) -> sum + more == 0 ? null : sum + more));
    }
}
