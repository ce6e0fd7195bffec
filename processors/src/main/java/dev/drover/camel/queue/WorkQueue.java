package dev.drover.camel.queue;

import dev.drover.camel.queue.QueueEntry.Timer;
import dev.drover.core.Ticker;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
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
 * slow lane delays no other. Within a {@link QueuePartition}, a group of keys that hang delays no other group.
 * Urgent keys overtake the rest. The delayed add is Drover's only timer.
 */
public final class WorkQueue {
    private static final Duration FIRST_RETRY = Duration.ofMillis(200);
    private static final Duration LAST_RETRY = Duration.ofSeconds(30);

    /** A key that has run for this long waits for a slow server, and no longer counts as part of the crowd. */
    private static final long PROMPT_NANOS = Duration.ofMillis(500).toNanos();

    /** How many keys a lane may start in one turn. Requests that leave together share a packet and a system call. */
    private static final int TURN = 8;

    /** A key that has run for this long is overdue, and counts against the limit only for its own group. */
    private static final long OVERDUE_NANOS = Duration.ofSeconds(2).toNanos();

    private record Rest(long until, QueuePartition lane) {}

    private final Ticker ticker;
    private final long origin;
    private final UnaryOperator<Object> laneOf;
    private final UnaryOperator<Object> groupOf;
    private final Map<Object, QueueEntry> entries = new HashMap<>();
    private final Map<Object, QueuePartition> lanes = new HashMap<>();
    private final Set<QueuePartition> urgentTurns = new LinkedHashSet<>();
    private final Set<QueuePartition> bulkTurns = new LinkedHashSet<>();
    private final NavigableSet<Timer> timers =
            new TreeSet<>(Comparator.comparingLong(Timer::due).thenComparingLong(Timer::sequence));
    private final Set<QueueEntry> crowd = new LinkedHashSet<>();
    /** The running keys that are not overdue, in the order of their starts. */
    private final Set<QueueEntry> timely = new LinkedHashSet<>();

    private final Queue<Rest> rests = new PriorityQueue<>(Comparator.comparingLong(Rest::until));
    private long sequence;
    private ToIntFunction<Object> limits = lane -> 1;
    private int crowdLimit = Integer.MAX_VALUE;
    private long promptNanos = PROMPT_NANOS;
    private boolean isNewestFirst;
    private int depth;

    public WorkQueue(Ticker ticker, UnaryOperator<Object> laneOf) {
        this(ticker, laneOf, key -> "");
    }

    public WorkQueue(Ticker ticker, UnaryOperator<Object> laneOf, UnaryOperator<Object> groupOf) {
        this.groupOf = groupOf;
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

    /**
     * For work of which any amount may hang. A key that is added goes ahead of those that wait, and one whose timer is
     * due goes behind them. Urgent keys count as part of the crowd too, so keys that hang start at a bounded rate.
     */
    public synchronized void serveNewestFirst() {
        this.isNewestFirst = true;
    }

    /** Starts no key in the lane of this running one for so long, after any rest that the lane still owes. */
    public synchronized void rest(Object key, Duration span) {
        QueuePartition partition = Objects.requireNonNull(entries.get(key)).lane;
        partition.restsUntil = Math.max(partition.restsUntil, now()) + span.toNanos();
        if (!partition.isResting) {
            partition.isResting = true;
            urgentTurns.remove(partition);
            bulkTurns.remove(partition);
            rests.add(new Rest(partition.restsUntil, partition));
            notifyAll();
        }
    }

    public synchronized void add(Object key, boolean isUrgent) {
        add(entry(key), isUrgent, isNewestFirst);
    }

    /** Has a key run no later than this. A run that starts sooner, for whatever reason, takes its place. */
    public synchronized void addAfter(Object key, Duration delay) {
        QueueEntry entry = entry(key);
        long due = now() + delay.toNanos();
        if (entry.timer == null || due < entry.timer.due()) {
            cancelTimer(entry);
            entry.timer = new Timer(due, ++sequence, entry);
            timers.add(entry.timer);
            if (timers.first().equals(entry.timer)) {
                notifyAll();
            }
        }
    }

    /** Adds a key after a delay that doubles each time, until a run ends without asking for another. */
    public synchronized void retry(Object key) {
        QueueEntry entry = entry(key);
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
        while (true) {
            boolean isUrgent = !urgentTurns.isEmpty();
            Set<QueuePartition> turns = isUrgent ? urgentTurns : bulkTurns;
            if (turns.isEmpty() || (joinsCrowd(isUrgent) && crowd.size() >= crowdLimit)) {
                return Optional.empty();
            }
            QueuePartition partition = turns.iterator().next();
            QueueEntry entry = nextIn(partition);
            if (entry == null) { // Its limit has been lowered.
                endTurn(partition);
                continue;
            }
            start(entry, now);
            QueueEntry following = nextIn(partition);
            if (++partition.startedInTurn >= TURN || following == null || following.isUrgent != isUrgent) {
                endTurn(partition);
            }
            return Optional.of(entry.key);
        }
    }

    private boolean joinsCrowd(boolean isUrgent) {
        return !isUrgent || isNewestFirst;
    }

    private void start(QueueEntry entry, long now) {
        entry.group.waiting(entry.isUrgent).remove(entry);
        cancelTimer(entry);
        entry.wasUrgent = entry.isUrgent;
        entry.isPending = false;
        entry.isUrgent = false;
        entry.hasFailed = false;
        entry.isRunning = true;
        entry.runDueAt = entry.pendingSince;
        entry.startedAt = now;
        if (joinsCrowd(entry.wasUrgent)) {
            crowd.add(entry);
        }
        timely.add(entry);
        entry.lane.running++;
        entry.group.running++;
        depth--;
    }

    private void endTurn(QueuePartition partition) {
        partition.startedInTurn = 0;
        urgentTurns.remove(partition);
        bulkTurns.remove(partition);
        offerTurn(partition);
    }

    private void catchUp(long now) {
        while (!timers.isEmpty() && timers.first().due() <= now) {
            QueueEntry entry = Objects.requireNonNull(timers.pollFirst()).entry();
            entry.timer = null;
            add(entry, false, false);
        }
        for (Rest rest = rests.peek(); rest != null && rest.until() <= now; rest = rests.peek()) {
            QueuePartition partition = rests.remove().lane();
            partition.isResting = partition.restsUntil > now;
            if (partition.isResting) {
                rests.add(new Rest(partition.restsUntil, partition));
            }
            offerTurn(partition);
            dropIfIdle(partition);
        }
        while (!timely.isEmpty() && timely.iterator().next().startedAt + OVERDUE_NANOS <= now) {
            QueueEntry overdue = timely.iterator().next();
            timely.remove(overdue);
            overdue.lane.running--;
            offerTurn(overdue.lane);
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
        next = timely.isEmpty() ? next : Math.min(next, timely.iterator().next().startedAt + OVERDUE_NANOS);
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

    /** Whether a key that is now running was urgent when it started. */
    public synchronized boolean wasUrgent(Object key) {
        return Objects.requireNonNull(entries.get(key)).wasUrgent;
    }

    public synchronized void done(Object key) {
        QueueEntry entry = Objects.requireNonNull(entries.get(key));
        entry.isRunning = false;
        entry.group.running--;
        if (timely.remove(entry)) {
            entry.lane.running--;
        }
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
            entry.lane.removeEntry(entry);
            dropIfIdle(entry.lane);
        }
    }

    private void dropIfIdle(QueuePartition partition) {
        if (partition.isIdle()) {
            lanes.remove(partition.name);
        }
    }

    /** How many keys are due and have not started. */
    public synchronized int depth() {
        return depth;
    }

    private QueueEntry entry(Object key) {
        return entries.computeIfAbsent(
                key,
                same -> lanes.computeIfAbsent(laneOf.apply(key), QueuePartition::new)
                        .createEntry(key, groupOf.apply(key)));
    }

    private void add(QueueEntry entry, boolean isUrgent, boolean goesAhead) {
        if (entry.isPending && (entry.isUrgent || !isUrgent) && !goesAhead) {
            return;
        }
        if (!entry.isPending) {
            depth++;
            entry.pendingSince = ticker.nanos();
        } else if (!entry.isRunning) {
            entry.group.waiting(entry.isUrgent).remove(entry);
        }
        entry.isPending = true;
        entry.isUrgent |= isUrgent;
        entry.position = goesAhead ? - ++sequence : ++sequence;
        if (!entry.isRunning) {
            enqueue(entry);
        }
    }

    private void cancelTimer(QueueEntry entry) {
        if (entry.timer != null) {
            timers.remove(entry.timer);
            entry.timer = null;
        }
    }

    private void enqueue(QueueEntry entry) {
        entry.group.waiting(entry.isUrgent).add(entry);
        offerTurn(entry.lane);
    }

    private void offerTurn(QueuePartition partition) {
        QueueEntry next = nextIn(partition);
        if (next != null
                && (next.isUrgent
                        ? urgentTurns.add(partition)
                        : bulkTurns.add(partition) && crowd.size() < crowdLimit)) {
            notifyAll();
        }
    }

    private @Nullable QueueEntry nextIn(QueuePartition partition) {
        return partition.next(limits.applyAsInt(partition.name));
    }

    private long now() {
        return ticker.nanos() - origin;
    }
}
