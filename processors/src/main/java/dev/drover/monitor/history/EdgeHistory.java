package dev.drover.monitor.history;

import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HubObject;
import dev.drover.core.ObjectKey;
import dev.drover.monitor.rules.EdgeFlags;
import dev.drover.monitor.rules.Since;
import dev.drover.monitor.rules.TimelineEvent.EventType;
import dev.drover.monitor.rules.TimelineEvent.Topic;
import dev.drover.report.ReportBuilder;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Records when each edge's flags were set, and puts their changes into the timeline. The queue {@code census} records,
 * and any thread may read.
 */
public final class EdgeHistory {
    /** The timeline leaves these out, since each start and each short silence passes through them. */
    private static final Set<String> ROUTINE = Set.of(EdgeFlags.CONNECTED, EdgeFlags.CONNECTING, EdgeFlags.SILENT);

    /** The timeline shows these even if it is not known when they began. */
    private static final Set<String> PROBLEMS =
            Set.of(EdgeFlags.UNREACHABLE, EdgeFlags.LIST_FAILED, EdgeFlags.HUB_BEHIND, EdgeFlags.WITHDRAWAL_HELD);

    /** {@code isKnown} once the edge has answered or been given up on, so that any later flag is seen to begin. */
    private record Flags(Map<String, Since> since, boolean isKnown) {}

    private final ReportBuilder reports;
    private final Timeline timeline;
    private final long startedAt;
    private final Map<String, Flags> edges = new ConcurrentHashMap<>();
    private boolean hasListed;

    public EdgeHistory(ReportBuilder reports, Timeline timeline, long startedAt) {
        this.reports = reports;
        this.timeline = timeline;
        this.startedAt = startedAt;
    }

    /** When each of an edge's flags was set, by its word. */
    public Map<String, Since> flagsOf(String edge) {
        Flags flags = edges.get(edge);
        return flags == null ? Map.of() : flags.since();
    }

    public Optional<Since> since(String edge, String word) {
        return Optional.ofNullable(flagsOf(edge).get(word));
    }

    /** Compares each edge's flags with those of the last call. */
    public void record(long now) {
        if (!reports.hub().hasListedControlKinds()) {
            return;
        }

        List<EdgeClusterSpec> present = reports.hub().edges();
        for (EdgeClusterSpec edge : present) {
            Flags before = edges.get(edge.name());
            if (before == null && hasListed) {
                timeline.add(Topic.of(EventType.JOINED), "", edge.name(), Since.exactly(now), "");
            }
            record(edge, before == null ? new Flags(Map.of(), hasListed) : before, now);
        }
        hasListed = true;

        if (edges.size() > present.size()) {
            Set<String> gone = new HashSet<>(edges.keySet());
            present.forEach(edge -> gone.remove(edge.name()));
            edges.keySet().removeAll(gone);
            gone.forEach(edge -> timeline.add(Topic.of(EventType.LEFT), "", edge, Since.exactly(now), ""));
        }
    }

    private void record(EdgeClusterSpec edge, Flags before, long now) {
        String name = edge.name();
        List<String> words = EdgeFlags.words(
                edge,
                reports.edgeStates().get(name).health(),
                reports.edgeStates().listingFailure(name).isPresent(),
                reports.restoreGuard().isBehind(name),
                reports.brakeState().get().explain(name).isPresent());
        if (words.size() == before.since().size() && before.since().keySet().containsAll(words)) {
            return;
        }

        Map<String, Since> next = new HashMap<>();
        for (String word : words) {
            Since since = before.since().get(word);
            next.put(word, since == null ? begin(name, word, new Since(now, before.isKnown())) : since);
        }
        for (String word : before.since().keySet()) {
            if (!next.containsKey(word) && !ROUTINE.contains(word)) {
                timeline.add(new Topic(EventType.FLAG_CLEARED, word, List.of()), "", name, Since.exactly(now), "");
            }
        }
        boolean isKnown = words.contains(EdgeFlags.CONNECTED) || words.contains(EdgeFlags.UNREACHABLE);
        edges.put(name, new Flags(Map.copyOf(next), before.isKnown() || isKnown));
    }

    /** A time that the hub has stored since this start says only when this process noticed the flag. */
    private Since begin(String edge, String word, Since seen) {
        Since since = reports.hub()
                .get(ObjectKey.ofEdge(edge))
                .map(HubObject::status)
                .flatMap(status -> StoredTimes.ofFlag(status.tree(), word))
                .filter(time -> time < startedAt / 1000 * 1000) // The hub stores whole seconds.
                .map(Since::exactly)
                .orElse(seen);
        if (PROBLEMS.contains(word) || (since.isExact() && !ROUTINE.contains(word))) {
            timeline.add(new Topic(EventType.FLAG_SET, word, List.of()), "", edge, since, "");
        }
        return since;
    }
}
