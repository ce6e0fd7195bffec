package dev.drover.monitor;

import dev.drover.core.CopyKey;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.Ticker;
import dev.drover.core.copy.CopyReport;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.monitor.FleetCounter.State;
import dev.drover.report.ReportBuilder;
import dev.drover.spi.EdgeListCodec;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Keeps the fleet's counts of copies and problems. An edit costs the copies of one object, an outage costs those of
 * one edge, and what exceeds the budget of one refresh waits for the next. Any thread may mark an object as changed.
 * The queue {@code census} makes all other calls, one at a time.
 */
final class CopyCountsCache {
    /** A copy's state also depends on a few facts that change no copy, such as the schema of its CRD. */
    private static final Duration BETWEEN_ROUTINE_COUNTS = Duration.ofMinutes(1);

    /** About how many copies one refresh reads because they may have changed. */
    static final int BUDGET = 250_000;

    /** About how many copies one refresh reads as a routine, while the fleet is at rest. */
    static final int ROUTINE_BUDGET = 10_000;

    /** One edge's tally, and how the edge was when all its copies were last read. */
    private static final class CountedEdge {
        final String name;
        EdgeCopyTally tally = new EdgeCopyTally(0);
        long version = -1;
        long countedAt;
        boolean wasDown;
        boolean wasShort;

        CountedEdge(String name) {
            this.name = name;
        }
    }

    private final ReportBuilder reports;
    private final CopyQueries copies;
    private final CopyHistory history;
    private final Ticker ticker;
    private final Set<ObjectKey> changed = ConcurrentHashMap.newKeySet();

    /** The edge that was read longest ago comes first. */
    private final Map<String, CountedEdge> edges = new LinkedHashMap<>();

    private long copiesRead;

    CopyCountsCache(ReportBuilder reports, CopyHistory history, Ticker ticker) {
        this.history = history;
        this.reports = reports;
        this.copies = reports.copies();
        this.ticker = ticker;
    }

    void markChanged(ObjectKey object) {
        changed.add(object);
    }

    Map<State, Long> states() {
        Map<State, Long> sums = new EnumMap<>(State.class);
        edges.values()
                .forEach(edge -> edge.tally.forEachState((state, count) -> sums.merge(state, (long) count, Long::sum)));
        return sums;
    }

    /** For each edge that has problems, how many copies have each reason. */
    Map<String, Map<ProblemReason, Long>> problems() {
        Map<String, Map<ProblemReason, Long>> byEdge = new HashMap<>();
        edges.forEach((name, edge) -> edge.tally.forEachReason(
                (reason, count) -> byEdge.computeIfAbsent(name, same -> new EnumMap<>(ProblemReason.class))
                        .put(reason, (long) count)));
        return byEdge;
    }

    /** Brings the counts up to date, as far as the budget goes. Returns how many copies it has read. */
    long refresh() {
        copiesRead = 0;
        // The marks are taken first. The edges' versions then show every change that has led to one of them.
        List<ObjectKey> marked = new ArrayList<>(changed);
        marked.forEach(changed::remove);

        Set<String> present =
                reports.hub().edges().stream().map(EdgeClusterSpec::name).collect(Collectors.toSet());
        edges.keySet().retainAll(present);
        present.forEach(name -> edges.computeIfAbsent(name, CountedEdge::new));
        history.beginCount(present);

        recountEdges(this::needsRecount, BUDGET);
        long onChangedEdges = edges.values().stream()
                .filter(this::hasChanged)
                .mapToLong(edge -> edge.tally.size())
                .sum();
        boolean areEdgesCheaper = onChangedEdges <= (long) marked.size() * edges.size();
        if (edges.size() > EdgeListCodec.MOST_NAMED && areEdgesCheaper) {
            // An edge that returns marks all its objects, whose copies on the other edges are as they were.
            if (!recountEdges(this::hasChanged, BUDGET)) {
                changed.addAll(marked);
            }
        } else {
            marked.forEach(this::recountObject);
        }

        recountEdges(
                edge -> hasChanged(edge) || ticker.hasPassed(BETWEEN_ROUTINE_COUNTS, edge.countedAt),
                copiesRead + ROUTINE_BUDGET);
        edges.values().forEach(edge -> history.endCount(edge.name, edge.tally));
        return copiesRead;
    }

    private boolean hasChanged(CountedEdge edge) {
        return edge.version != copies.changedAt(edge.name);
    }

    /** Whether the edge has changed in a way that no marked object would show. */
    private boolean needsRecount(CountedEdge edge) {
        int count = copies.count(edge.name);
        // A copy that still waits for its first reconcile has not marked its object. Most do so within a second.
        boolean isStillShort = edge.wasShort && edge.tally.size() < count;
        edge.wasShort = edge.tally.size() < count;
        return isStillShort
                || edge.tally.size() > count
                || edge.wasDown != reports.edgeStates().isDown(edge.name);
    }

    /** Reads edges until this refresh has read {@code limit} copies. Returns whether it has read all that are due. */
    private boolean recountEdges(Predicate<CountedEdge> isDue, long limit) {
        for (CountedEdge edge : edges.values().stream().filter(isDue).toList()) {
            if (copiesRead >= limit) {
                return false;
            }

            edge.version = copies.changedAt(edge.name);
            edge.wasDown = reports.edgeStates().isDown(edge.name);
            edge.wasShort = false;
            edge.countedAt = ticker.nanos();
            EdgeCopyTally last = edge.tally;
            edge.tally = new EdgeCopyTally(copies.count(edge.name));
            copies.forEach(edge.name, (key, copy) -> count(edge, key, copy, last));
            edges.remove(edge.name);
            edges.put(edge.name, edge);
        }
        return true;
    }

    private void recountObject(ObjectKey object) {
        if (copiesRead >= BUDGET) {
            changed.add(object);
            return;
        }

        for (CopyKey key : copies.of(object)) {
            CountedEdge edge = edges.get(key.edge());
            if (edge != null) {
                copies.get(key).ifPresent(copy -> count(edge, key, copy, edge.tally));
                edge.wasShort &= edge.tally.size() < copies.count(edge.name);
            }
        }
    }

    /** {@code last} has the state in which the copy was counted before. */
    private void count(CountedEdge edge, CopyKey key, CopyState copy, EdgeCopyTally last) {
        State state = State.UNWANTED;
        Problem problem = copy.problem();
        if (!isUnwanted(edge, key, copy)) {
            CopyReport report = reports.asLastReconciled(key, copy);
            state = State.of(report);
            problem = report.notReadyProblem().orElse(null);
        }

        history.record(key, copy, last.stateOf(key.object()), state, problem);
        edge.tally.put(key.object(), state, problem == null ? null : problem.reason());
        copiesRead++;
    }

    /** A Namespace or CRD is not marked as unwanted until its contents have gone, so placement is asked directly. */
    private boolean isUnwanted(CountedEdge edge, CopyKey key, CopyState copy) {
        if (copy.isUnwanted() || !key.object().isContainer() || copy.isWanted() || copy.problem() != null) {
            return copy.isUnwanted();
        }

        // The verdict can change while the copy does not.
        changed.add(copy.source());
        edge.version = -1;
        return reports.placements().verdict(key, copy.source(), false) instanceof PlacementVerdict.Unwanted;
    }
}
