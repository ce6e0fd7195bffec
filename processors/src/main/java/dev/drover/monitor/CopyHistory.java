package dev.drover.monitor;

import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.monitor.FleetCounter.State;
import dev.drover.monitor.history.CopyTimes;
import dev.drover.monitor.history.Timeline;
import dev.drover.monitor.rules.Since;
import dev.drover.monitor.rules.TimelineEvent.EventType;
import dev.drover.monitor.rules.TimelineEvent.Topic;
import dev.drover.report.ReportBuilder;
import dev.drover.state.CopyState;
import dev.drover.state.EdgeState;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Records when copies change their states, and puts their problems and recoveries into the timeline. It learns of them
 * from {@link CopyCountsCache}, on the queue {@code census}, so delivery does nothing for it. Any thread may read.
 */
final class CopyHistory {
    /** How many times the whole fleet keeps, in about 10 MiB. The edges have equal shares. */
    private static final int MAX_TIMES = 100_000;

    /** Bounds the cost of a count in a fleet where each edge has renders of its own. */
    private static final int RENDERS_PER_COUNT = 200;

    private static final class Edge {
        final CopyTimes times = new CopyTimes();
        volatile EdgeCopyTally tally = new EdgeCopyTally(0);

        /** How many counts in a row have found the edge listed and no copy pending, up to {@link #SETTLED_COUNTS}. */
        int settledCounts;
    }

    /** After a start, every copy is pending until it is checked, and then shows a state that may be old. */
    private static final int SETTLED_COUNTS = 2;

    /** How the timeline names a copy, and the policies that select its hub object. */
    private record Description(String name, List<ObjectKey> policies) {}

    final CopyImageReader images = new CopyImageReader();

    private final ReportBuilder reports;
    private final Timeline timeline;
    private final Clock clock;
    private final Map<String, Edge> edges = new ConcurrentHashMap<>();

    /** Valid for one count, in which many edges may report the same object. */
    private final Map<ObjectKey, Description> descriptions = new HashMap<>();

    private long now;
    private int rendersLeft;
    private int timesPerEdge = MAX_TIMES;

    CopyHistory(ReportBuilder reports, Timeline timeline, Clock clock) {
        this.reports = reports;
        this.timeline = timeline;
        this.clock = clock;
    }

    /** Empty if the copy was in another state when it was last counted. */
    Optional<Since> since(CopyKey copy, State state) {
        Edge edge = edges.get(copy.edge());
        return edge == null || edge.tally.stateOf(copy.object()) != state
                ? Optional.empty()
                : edge.times.since(copy.object(), state.label());
    }

    /** Call it before each count, with the names of the fleet's edges. */
    void beginCount(Set<String> present) {
        now = clock.millis();
        timesPerEdge = Math.max(1, MAX_TIMES / Math.max(1, present.size()));
        rendersLeft = RENDERS_PER_COUNT;
        descriptions.clear();
        edges.keySet().retainAll(present);
    }

    /** Call it after each count, for each edge. */
    void endCount(String name, EdgeCopyTally tally) {
        Edge edge = edges.computeIfAbsent(name, same -> new Edge());
        edge.tally = tally;
        if (edge.settledCounts < SETTLED_COUNTS) {
            EdgeState state = reports.edgeStates().get(name);
            boolean isSettled = state.isOpen()
                    && state.isFullyListed()
                    && tally.count(State.PENDING) == 0
                    && tally.size() == reports.copies().count(name)
                    && reports.hub().hasSynced()
                    && reports.placements().isDecided();
            edge.settledCounts = isSettled ? edge.settledCounts + 1 : 0;
        }
    }

    /** Call it for each copy that is counted. {@code before} is null for one that has not been counted yet. */
    void record(CopyKey key, CopyState copy, @Nullable State before, State state, @Nullable Problem problem) {
        if (rendersLeft > 0 && images.remember(copy)) {
            rendersLeft--;
        }
        if (state != before) {
            recordChange(key, copy.source(), before, state, problem);
        }
    }

    private void recordChange(
            CopyKey copy, ObjectKey source, @Nullable State before, State state, @Nullable Problem problem) {
        Edge edge = edges.computeIfAbsent(copy.edge(), same -> new Edge());
        boolean wasChecked = before == State.READY || isProblem(before);
        Since since = new Since(now, wasChecked || edge.settledCounts >= SETTLED_COUNTS);
        boolean wasTroubled = isProblem(before) || (before != null && edge.times.isTroubled(copy.object()));
        boolean isTroubled = isProblem(state) || (wasTroubled && state != State.READY && state != State.UNWANTED);
        edge.times.record(copy.object(), state.label(), since, isTroubled, timesPerEdge);

        if (isProblem(state) && problem != null) {
            add(EventType.PROBLEM, problem.reason().text(), copy, source, since, problem.message());
        } else if (state == State.READY && wasTroubled) {
            add(EventType.RECOVERED, "", copy, source, Since.exactly(now), "");
        }
    }

    /** An outage is one event of the edge, and not one for each copy. */
    private static boolean isProblem(@Nullable State state) {
        return state == State.FAILED || state == State.NOT_READY;
    }

    private void add(EventType type, String detail, CopyKey copy, ObjectKey source, Since when, String message) {
        Description about = descriptions.computeIfAbsent(
                source,
                same -> new Description(
                        source.toString(), reports.placements().policyMatches().policiesSelecting(source)));
        timeline.add(new Topic(type, detail, about.policies()), about.name(), copy.edge(), when, message);
    }
}
