package dev.drover.work;

import dev.drover.model.Ticker;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A queue of keys. It holds a key once, hands it to one worker at a time, and runs it again if it was added meanwhile.
 * Keys are grouped into lanes, which take turns and are each limited in how many keys they have running, so that a
 * slow lane delays no other. Urgent keys overtake the rest. The delayed add is Drover's only timer.
 */
public final class WorkQueue {
    private static final Duration FIRST_RETRY = Duration.ofMillis(200);
    private static final Duration LAST_RETRY = Duration.ofSeconds(30);

    private static final class Lane {
        final Object name;
        final Set<Entry> urgent = new LinkedHashSet<>();
        final Set<Entry> bulk = new LinkedHashSet<>();
        int running;
        int entries;

        Lane(Object name) {
            this.name = name;
        }
    }

    private static final class Entry {
        final Object key;
        final Lane lane;
        boolean isPending;
        boolean isUrgent;
        boolean isRunning;
        boolean hasFailed;
        int failures;
        long pendingSince;
        long runDueAt;

        @Nullable
        Timer timer;

        Entry(Object key, Lane lane) {
            this.key = key;
            this.lane = lane;
        }
    }

    private record Timer(long due, long sequence, Entry entry) {}

    private final Ticker ticker;
    private final long origin;
    private final UnaryOperator<Object> laneOf;
    private final Map<Object, Entry> entries = new HashMap<>();
    private final Map<Object, Lane> lanes = new HashMap<>();
    private final Set<Lane> urgentTurns = new LinkedHashSet<>();
    private final Set<Lane> bulkTurns = new LinkedHashSet<>();
    private final NavigableSet<Timer> timers =
            new TreeSet<>(Comparator.comparingLong(Timer::due).thenComparingLong(Timer::sequence));
    private long sequence;
    private int limit = 1;
    private int depth;

    public WorkQueue(Ticker ticker, UnaryOperator<Object> laneOf) {
        this.ticker = ticker;
        this.origin = ticker.nanos();
        this.laneOf = laneOf;
    }

    /** Sets how many keys of one lane may run at once. */
    public synchronized void setLimit(int limit) {
        this.limit = limit;
        lanes.values().forEach(this::offerTurn);
    }

    public synchronized void add(Object key, boolean isUrgent) {
        add(entry(key), isUrgent);
    }

    /** Has a key run no later than this. A run that starts sooner, for whatever reason, takes its place. */
    public synchronized void addAfter(Object key, Duration delay) {
        Entry entry = entry(key);
        long due = now() + delay.toNanos();
        if (entry.timer == null || due < entry.timer.due()) {
            cancelTimer(entry);
            entry.timer = new Timer(due, sequence++, entry);
            timers.add(entry.timer);
            if (timers.first().equals(entry.timer)) {
                notifyAll();
            }
        }
    }

    /** Adds a key after a delay that doubles each time, until a run ends without asking for another. */
    public synchronized void retry(Object key) {
        Entry entry = entry(key);
        if (!entry.hasFailed) {
            entry.hasFailed = true;
            Duration delay = FIRST_RETRY.multipliedBy(1L << Math.min(entry.failures++, 16));
            addAfter(key, delay.compareTo(LAST_RETRY) < 0 ? delay : LAST_RETRY);
        }
    }

    /** The next key that may run now. The caller must call {@link #done} with it. */
    public synchronized Optional<Object> poll() {
        while (!timers.isEmpty() && timers.first().due() <= now()) {
            Entry entry = Objects.requireNonNull(timers.pollFirst()).entry();
            entry.timer = null;
            add(entry, false);
        }
        Set<Lane> turns = urgentTurns.isEmpty() ? bulkTurns : urgentTurns;
        if (turns.isEmpty()) {
            return Optional.empty();
        }
        Lane lane = turns.iterator().next();
        urgentTurns.remove(lane);
        bulkTurns.remove(lane);
        Iterator<Entry> waiting = (lane.urgent.isEmpty() ? lane.bulk : lane.urgent).iterator();
        Entry entry = waiting.next();
        waiting.remove();
        cancelTimer(entry);
        entry.isPending = false;
        entry.isUrgent = false;
        entry.hasFailed = false;
        entry.isRunning = true;
        entry.runDueAt = entry.pendingSince;
        lane.running++;
        depth--;
        offerTurn(lane);
        return Optional.of(entry.key);
    }

    /** Like {@link #poll}, but waits for a key. */
    public synchronized Object take() throws InterruptedException {
        Optional<Object> key = poll();
        while (key.isEmpty()) {
            long wait = timers.isEmpty() ? Long.MAX_VALUE : timers.first().due() - now();
            TimeUnit.NANOSECONDS.timedWait(this, Math.max(1, wait));
            key = poll();
        }
        return key.get();
    }

    /** The ticker's reading when a key that is now running began to wait for its turn. */
    public synchronized long dueAt(Object key) {
        return Objects.requireNonNull(entries.get(key)).runDueAt;
    }

    public synchronized void done(Object key) {
        Entry entry = Objects.requireNonNull(entries.get(key));
        entry.isRunning = false;
        entry.lane.running--;
        if (entry.isPending) {
            enqueue(entry);
            return;
        }
        if (!entry.hasFailed) {
            entry.failures = 0;
        }
        offerTurn(entry.lane);
        if (entry.timer == null) {
            entries.remove(key);
            if (--entry.lane.entries == 0) {
                lanes.remove(entry.lane.name);
            }
        }
    }

    /** How many keys are due and have not started. */
    public synchronized int depth() {
        return depth;
    }

    private Entry entry(Object key) {
        return entries.computeIfAbsent(key, same -> {
            Lane lane = lanes.computeIfAbsent(laneOf.apply(key), Lane::new);
            lane.entries++;
            return new Entry(key, lane);
        });
    }

    private void add(Entry entry, boolean isUrgent) {
        if (entry.isPending && (entry.isUrgent || !isUrgent)) {
            return;
        }
        if (!entry.isPending) {
            depth++;
            entry.pendingSince = ticker.nanos();
        }
        entry.isPending = true;
        entry.isUrgent = isUrgent;
        if (!entry.isRunning) {
            entry.lane.bulk.remove(entry);
            enqueue(entry);
        }
    }

    private void cancelTimer(Entry entry) {
        if (entry.timer != null) {
            timers.remove(entry.timer);
            entry.timer = null;
        }
    }

    private void enqueue(Entry entry) {
        (entry.isUrgent ? entry.lane.urgent : entry.lane.bulk).add(entry);
        offerTurn(entry.lane);
    }

    private void offerTurn(Lane lane) {
        if (lane.running < limit && (!lane.urgent.isEmpty() || !lane.bulk.isEmpty())) {
            (lane.urgent.isEmpty() ? bulkTurns : urgentTurns).add(lane);
            notifyAll();
        }
    }

    private long now() {
        return ticker.nanos() - origin;
    }
}
