package dev.drover.monitor.history;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.monitor.rules.ListPage;
import dev.drover.monitor.rules.Since;
import dev.drover.monitor.rules.TimelineEvent;
import dev.drover.monitor.rules.TimelineEvent.Names;
import dev.drover.monitor.rules.TimelineEvent.Scope;
import dev.drover.monitor.rules.TimelineEvent.Topic;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The fleet's latest events. What happens to one object on many edges at about the same time is one entry, with a bit
 * for each edge. The queue {@code census} adds to it, and the page's thread reads it.
 */
public final class Timeline {
    /** With 10,000 edges, the entries take at most about 8 MiB. */
    static final int MAX_ENTRIES = 5000;

    /** An entry takes further edges until it has had none for this long, and for at most {@link #MAX_SPAN}. */
    static final Duration MAX_GAP = Duration.ofMinutes(1);

    static final Duration MAX_SPAN = Duration.ofMinutes(10);

    private static final int NAMES_SHOWN = 3;

    private record Subject(Topic topic, String object, boolean isExact) {}

    private static final class Entry {
        final Subject subject;
        final long first;
        final String message;
        final BitSet edges = new BitSet();
        long last;

        /** Orders the entries that were last added to within one millisecond. */
        long sequence;

        Entry(Subject subject, long first, String message) {
            this.subject = subject;
            this.first = first;
            this.message = message;
            this.last = first;
        }
    }

    /** Entries of several objects share a line if all of this is the same. */
    private record LineKey(Topic topic, boolean isExact, BitSet edges, String message) {}

    private static final class Line {
        final Entry latest;
        final SortedSet<String> objects = new TreeSet<>();
        long first;

        Line(Entry latest) {
            this.latest = latest;
            this.first = latest.first;
        }
    }

    @GuardedBy("this")
    private final Deque<Entry> entries = new ArrayDeque<>();

    @GuardedBy("this")
    private final Map<Subject, Entry> newest = new HashMap<>();

    @GuardedBy("this")
    private final EdgeNumbers numbers = new EdgeNumbers();

    @GuardedBy("this")
    private long sequence;

    /** The object, the edge and the message may each be empty. */
    public synchronized void add(Topic topic, String object, String edge, Since when, String message) {
        Subject subject = new Subject(topic, object, when.isExact());
        Entry entry = newest.get(subject);
        if (entry == null || edge.isEmpty() || !takes(entry, when.time())) {
            entry = new Entry(subject, when.time(), message);
            newest.put(subject, entry);
            entries.add(entry);
            if (entries.size() > MAX_ENTRIES) {
                Entry oldest = entries.remove();
                newest.remove(oldest.subject, oldest);
            }
        }

        entry.last = Math.max(entry.last, when.time());
        entry.sequence = ++sequence;
        if (!edge.isEmpty()) {
            if (numbers.isCrowded()) {
                BitSet used = new BitSet();
                entries.forEach(each -> used.or(each.edges));
                numbers.retainOnly(used);
            }
            entry.edges.set(numbers.assign(edge));
        }
    }

    private static boolean takes(Entry entry, long time) {
        return time >= entry.first
                && time - entry.last <= MAX_GAP.toMillis()
                && time - entry.first <= MAX_SPAN.toMillis();
    }

    /** The events in a scope, the latest first, merged with some that the hub stores. */
    public synchronized ListPage<TimelineEvent> read(Scope scope, List<TimelineEvent> stored, int offset) {
        int edge = numbers.find(scope.edge());
        List<Entry> inScope = entries.stream()
                .filter(entry -> scope.includes(
                        entry.subject.topic(), !entry.edges.isEmpty(), edge >= 0 && entry.edges.get(edge)))
                .sorted(Comparator.<Entry>comparingLong(entry -> entry.last)
                        .thenComparingLong(entry -> entry.sequence)
                        .reversed())
                .toList();

        List<TimelineEvent> events = new ArrayList<>();
        for (Line line : lines(inScope, scope)) {
            events.add(event(line, edgesOf(line.latest, scope)));
        }
        Stream<TimelineEvent> ofHub = stored.stream().filter(event -> scope.includes(event.topic(), false, false));
        return ListPage.of(
                Stream.concat(events.stream(), ofHub)
                        .sorted(Comparator.comparingLong(TimelineEvent::last).reversed())
                        .toList(),
                offset);
    }

    private static List<Line> lines(List<Entry> latestFirst, Scope scope) {
        List<Line> lines = new ArrayList<>();
        Map<LineKey, Line> open = new HashMap<>();
        for (Entry entry : latestFirst) {
            Subject subject = entry.subject;
            LineKey key = new LineKey(
                    subject.topic(),
                    subject.isExact(),
                    scope.edge().isEmpty() ? entry.edges : new BitSet(),
                    subject.object().isEmpty() ? entry.message : "");
            Line line = open.get(key);
            if (line == null || line.latest.last - entry.last > MAX_GAP.toMillis()) {
                line = new Line(entry);
                open.put(key, line);
                lines.add(line);
            }

            line.first = Math.min(line.first, entry.first);
            if (!subject.object().isEmpty()) {
                line.objects.add(subject.object());
            }
        }
        return lines;
    }

    @GuardedBy("this")
    private Names edgesOf(Entry entry, Scope scope) {
        if (!scope.edge().isEmpty() && !entry.edges.isEmpty()) {
            return new Names(List.of(scope.edge()), 1);
        }
        return new Names(numbers.namesOf(entry.edges, NAMES_SHOWN), entry.edges.cardinality());
    }

    /** An entry has the message of its first edge, which may not be that of the others. */
    private static TimelineEvent event(Line line, Names edges) {
        Entry latest = line.latest;
        return new TimelineEvent(
                latest.subject.topic(),
                new Since(line.first, latest.subject.isExact()),
                latest.last,
                new Names(line.objects.stream().limit(NAMES_SHOWN).toList(), line.objects.size()),
                edges,
                latest.edges.cardinality() <= 1 && line.objects.size() <= 1 ? latest.message : "");
    }
}
