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
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.ToIntFunction;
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

    /** A key that has run for this long waits for a slow server, and no longer counts as part of the crowd. */
    private static final long PROMPT_NANOS = Duration.ofMillis(500).toNanos();

    /** How many keys a lane may start in one turn. Requests that leave together share a packet and a system call. */
    private static final int TURN = 8;

    private static final class Lane {
        final Object name;
        final Set<Entry> urgent = new LinkedHashSet<>();
        final Set<Entry> bulk = new LinkedHashSet<>();
        int running;
        int entries;
        int startedInTurn;
        long restsUntil;
        boolean isResting;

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
        long startedAt;

        @Nullable
        Timer timer;

        Entry(Object key, Lane lane) {
            this.key = key;
            this.lane = lane;
        }
    }

    private record Timer(long due, long sequence, Entry entry) {}

    private record Rest(long until, Lane lane) {}

    private final Ticker ticker;
    private final long origin;
    private final UnaryOperator<Object> laneOf;
    private final Map<Object, Entry> entries = new HashMap<>();
    private final Map<Object, Lane> lanes = new HashMap<>();
    private final Set<Lane> urgentTurns = new LinkedHashSet<>();
    private final Set<Lane> bulkTurns = new LinkedHashSet<>();
    private final NavigableSet<Timer> timers =
            new TreeSet<>(Comparator.comparingLong(Timer::due).thenComparingLong(Timer::sequence));
    private final Set<Entry> crowd = new LinkedHashSet<>();
    private final Queue<Rest> rests = new PriorityQueue<>(Comparator.comparingLong(Rest::until));
    private long sequence;
    private ToIntFunction<Object> limits = lane -> 1;
    private int crowdLimit = Integer.MAX_VALUE;
    private long promptNanos = PROMPT_NANOS;
    private int depth;

    public WorkQueue(Ticker ticker, UnaryOperator<Object> laneOf) {
        this.ticker = ticker;
        this.origin = ticker.nanos();
        this.laneOf = laneOf;
    }

    /** Sets how many keys of a lane may run at once. It is asked anew whenever one is added or done. */
    public synchronized void setLimits(ToIntFunction<Object> limits) {
        this.limits = limits;
        lanes.values().forEach(this::offerTurn);
    }

    /**
     * Sets how many keys that are not urgent may run at once in all lanes, not counting those that have taken long.
     * More would only wait further down, where they take memory and an urgent key cannot overtake them.
     */
    public synchronized void setCrowdLimit(int limit) {
        this.crowdLimit = limit;
    }

    /** For lanes that all lead to one server. The slower that is, the less it must be sent, so slow keys count too. */
    public synchronized void shareOneServer() {
        this.promptNanos = Long.MAX_VALUE / 2;
    }

    /** Starts no key in the lane of this running one for so long, after any rest that the lane still owes. */
    public synchronized void rest(Object key, Duration span) {
        Lane lane = Objects.requireNonNull(entries.get(key)).lane;
        lane.restsUntil = Math.max(lane.restsUntil, now()) + span.toNanos();
        if (!lane.isResting) {
            lane.isResting = true;
            urgentTurns.remove(lane);
            bulkTurns.remove(lane);
            rests.add(new Rest(lane.restsUntil, lane));
            notifyAll();
        }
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
        long now = now();
        catchUp(now);
        boolean isBulk = urgentTurns.isEmpty();
        Set<Lane> turns = isBulk ? bulkTurns : urgentTurns;
        if (turns.isEmpty() || (isBulk && crowd.size() >= crowdLimit)) {
            return Optional.empty();
        }
        Lane lane = turns.iterator().next();
        Iterator<Entry> waiting = (lane.urgent.isEmpty() ? lane.bulk : lane.urgent).iterator();
        Entry entry = waiting.next();
        waiting.remove();
        cancelTimer(entry);
        entry.isPending = false;
        entry.isUrgent = false;
        entry.hasFailed = false;
        entry.isRunning = true;
        entry.runDueAt = entry.pendingSince;
        if (isBulk) {
            entry.startedAt = now;
            crowd.add(entry);
        }
        lane.running++;
        depth--;
        if (++lane.startedInTurn >= TURN || !waiting.hasNext() || isFull(lane)) {
            lane.startedInTurn = 0;
            urgentTurns.remove(lane);
            bulkTurns.remove(lane);
            offerTurn(lane);
        }
        return Optional.of(entry.key);
    }

    private void catchUp(long now) {
        while (!timers.isEmpty() && timers.first().due() <= now) {
            Entry entry = Objects.requireNonNull(timers.pollFirst()).entry();
            entry.timer = null;
            add(entry, false);
        }
        for (Rest rest = rests.peek(); rest != null && rest.until() <= now; rest = rests.peek()) {
            Lane lane = rests.remove().lane();
            lane.isResting = lane.restsUntil > now;
            if (lane.isResting) {
                rests.add(new Rest(lane.restsUntil, lane));
            }
            offerTurn(lane);
            dropIfIdle(lane);
        }
        while (crowd.size() >= crowdLimit && crowd.iterator().next().startedAt + promptNanos <= now) {
            crowd.remove(crowd.iterator().next());
        }
    }

    /** When the clock alone may next let a key start. */
    private long nextChange() {
        long next = timers.isEmpty() ? Long.MAX_VALUE : timers.first().due();
        Rest rest = rests.peek();
        next = rest == null ? next : Math.min(next, rest.until());
        return crowd.size() < crowdLimit
                ? next
                : Math.min(next, crowd.iterator().next().startedAt + promptNanos);
    }

    /** Like {@link #poll}, but waits for a key. */
    public synchronized Object take() throws InterruptedException {
        Optional<Object> key = poll();
        while (key.isEmpty()) {
            TimeUnit.NANOSECONDS.timedWait(this, Math.max(1, nextChange() - now()));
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
        if (crowd.remove(entry) && crowd.size() == crowdLimit - 1) {
            notifyAll();
        }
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
            entry.lane.entries--;
            dropIfIdle(entry.lane);
        }
    }

    private void dropIfIdle(Lane lane) {
        if (lane.entries == 0 && !lane.isResting) {
            lanes.remove(lane.name);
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
        boolean hasWork = !lane.urgent.isEmpty() || !lane.bulk.isEmpty();
        if (!hasWork || lane.isResting || isFull(lane)) {
            return;
        }
        boolean isNews =
                lane.urgent.isEmpty() ? bulkTurns.add(lane) && crowd.size() < crowdLimit : urgentTurns.add(lane);
        if (isNews) {
            notifyAll();
        }
    }

    private boolean isFull(Lane lane) {
        return lane.running >= limits.applyAsInt(lane.name);
    }

    private long now() {
        return ticker.nanos() - origin;
    }
}
