package dev.drover.camel.queue;

import com.google.errorprone.annotations.concurrent.GuardedBy;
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
 * A deduplicating work queue of keys, like client-go's, with fairness between edges. It holds a key once, hands it to
 * one worker at a time, and runs it again if it was added meanwhile. Any thread may call it.
 *
 * <p>Keys are grouped into {@link QueuePartition}s, which are served round-robin and each have a concurrency limit, so
 * a slow edge delays no other. Urgent keys overtake bulk keys. {@link #addAfter} is the routes' only timer.
 */
public final class WorkQueue {
    /** The tenant of the admins' keys. Unlike a team's, any number of its keys can be urgent. */
    static final String MAIN_TENANT = "";

    private static final Duration FIRST_RETRY = Duration.ofMillis(200);
    private static final Duration LAST_RETRY = Duration.ofSeconds(30);

    /** A key that has run for this long is waiting for a slow server, and no longer counts against the bulk limit. */
    private static final long SLOW_NANOS = Duration.ofMillis(500).toNanos();

    /** How many keys a partition may start in a row. Requests that leave together share a packet and a system call. */
    private static final int BATCH_SIZE = 8;

    /** A key that has run for this long is overdue, and counts only against the limit of its own group. */
    private static final long OVERDUE_NANOS = Duration.ofSeconds(2).toNanos();

    private record Pause(long until, QueuePartition partition) {}

    private final Ticker ticker;
    private final long origin;
    private final UnaryOperator<Object> partitionOf;
    private final UnaryOperator<Object> groupOf;
    private final UnaryOperator<Object> tenantOf;

    @GuardedBy("this")
    private final Map<Object, QueueEntry> entries = new HashMap<>();

    @GuardedBy("this")
    private final Map<Object, QueuePartition> partitions = new HashMap<>();

    @GuardedBy("this")
    private final Set<QueuePartition> readyForUrgent = new LinkedHashSet<>();

    @GuardedBy("this")
    private final Set<QueuePartition> readyForBulk = new LinkedHashSet<>();

    @GuardedBy("this")
    private final NavigableSet<Timer> timers =
            new TreeSet<>(Comparator.comparingLong(Timer::due).thenComparingLong(Timer::sequence));

    @GuardedBy("this")
    private final Set<QueueEntry> bulkInFlight = new LinkedHashSet<>();
    /** The running keys that are not overdue, in the order in which they started. */
    @GuardedBy("this")
    private final Set<QueueEntry> runningOnTime = new LinkedHashSet<>();

    @GuardedBy("this")
    private final Queue<Pause> pauses = new PriorityQueue<>(Comparator.comparingLong(Pause::until));

    @GuardedBy("this")
    private long sequence;

    @GuardedBy("this")
    private ToIntFunction<Object> limits = partition -> 1;

    @GuardedBy("this")
    private int bulkLimit = Integer.MAX_VALUE;

    @GuardedBy("this")
    private long slowNanos = SLOW_NANOS;

    @GuardedBy("this")
    private boolean isNewestFirst;

    @GuardedBy("this")
    private int depth;

    public WorkQueue(Ticker ticker, UnaryOperator<Object> partitionOf) {
        this(ticker, partitionOf, key -> "", key -> MAIN_TENANT);
    }

    public WorkQueue(
            Ticker ticker,
            UnaryOperator<Object> partitionOf,
            UnaryOperator<Object> groupOf,
            UnaryOperator<Object> tenantOf) {
        this.groupOf = groupOf;
        this.tenantOf = tenantOf;
        this.ticker = ticker;
        this.origin = ticker.nanos();
        this.partitionOf = partitionOf;
    }

    /** Sets how many keys of a partition may run at once. The function is called whenever a key is added or done. */
    public synchronized void setLimits(ToIntFunction<Object> limits) {
        this.limits = limits;
        partitions.values().forEach(this::markIfReady);
    }

    /**
     * Sets how many bulk keys may run at once in all partitions, not counting slow ones. More would only wait in the
     * HTTP client, where they take memory and an urgent key cannot overtake them.
     */
    public synchronized void setBulkLimit(int limit) {
        this.bulkLimit = limit;
    }

    /** Makes slow keys count against the bulk limit too, for partitions that all lead to one server. */
    public synchronized void shareOneServer() {
        this.slowNanos = Long.MAX_VALUE / 2;
    }

    /**
     * For work of which any amount may hang. A new key goes ahead of the waiting ones, and a key whose timer is due
     * goes behind them. Urgent keys count against the bulk limit too, so keys that hang start at a bounded rate.
     */
    public synchronized void serveNewestFirst() {
        this.isNewestFirst = true;
    }

    /** Pauses the partition of a running key for this long, after any pause that the partition still has to serve. */
    public synchronized void pause(Object key, Duration span) {
        QueuePartition partition = Objects.requireNonNull(entries.get(key)).partition;
        partition.pausedUntil = Math.max(partition.pausedUntil, now()) + span.toNanos();
        if (!partition.isPaused) {
            partition.isPaused = true;
            readyForUrgent.remove(partition);
            readyForBulk.remove(partition);
            pauses.add(new Pause(partition.pausedUntil, partition));
            notifyAll();
        }
    }

    public synchronized void add(Object key, boolean isUrgent) {
        QueueEntry entry = entry(key);
        add(entry, isUrgent && (isNewestFirst || entry.partition.admitsAsUrgent(entry)), isNewestFirst);
    }

    /** Runs a key after at most this delay. A run that starts sooner, for whatever reason, cancels the timer. */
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

    /** Adds a key with exponential backoff. The backoff is reset once a run ends without asking for a retry. */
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
        advanceTo(now);
        while (true) {
            boolean isUrgent = !readyForUrgent.isEmpty();
            Set<QueuePartition> ready = isUrgent ? readyForUrgent : readyForBulk;
            if (ready.isEmpty() || (countsAsBulk(isUrgent) && bulkInFlight.size() >= bulkLimit)) {
                return Optional.empty();
            }
            QueuePartition partition = ready.iterator().next();
            QueueEntry entry = nextIn(partition);
            if (entry == null) { // The partition's limit has been lowered.
                endBatch(partition);
                continue;
            }
            start(entry, now);
            QueueEntry following = nextIn(partition);
            if (++partition.startedInBatch >= BATCH_SIZE || following == null || following.isUrgent != isUrgent) {
                endBatch(partition);
            }
            return Optional.of(entry.key);
        }
    }

    private synchronized boolean countsAsBulk(boolean isUrgent) {
        return !isUrgent || isNewestFirst;
    }

    private synchronized void start(QueueEntry entry, long now) {
        entry.group.waiting(entry.isUrgent).remove(entry);
        entry.partition.removeFromBacklog(entry);
        cancelTimer(entry);
        entry.wasUrgent = entry.isUrgent;
        entry.isPending = false;
        entry.isUrgent = false;
        entry.hasFailed = false;
        entry.isRunning = true;
        entry.runDueAt = entry.pendingSince;
        entry.startedAt = now;
        if (countsAsBulk(entry.wasUrgent)) {
            bulkInFlight.add(entry);
        }
        runningOnTime.add(entry);
        entry.partition.running++;
        entry.group.running++;
        depth--;
    }

    private synchronized void endBatch(QueuePartition partition) {
        partition.startedInBatch = 0;
        readyForUrgent.remove(partition);
        readyForBulk.remove(partition);
        markIfReady(partition);
    }

    private synchronized void advanceTo(long now) {
        while (!timers.isEmpty() && timers.first().due() <= now) {
            QueueEntry entry = Objects.requireNonNull(timers.pollFirst()).entry();
            entry.timer = null;
            add(entry, false, false);
        }
        for (Pause pause = pauses.peek(); pause != null && pause.until() <= now; pause = pauses.peek()) {
            QueuePartition partition = pauses.remove().partition();
            partition.isPaused = partition.pausedUntil > now;
            if (partition.isPaused) {
                pauses.add(new Pause(partition.pausedUntil, partition));
            }
            markIfReady(partition);
            dropIfIdle(partition);
        }
        while (!runningOnTime.isEmpty() && oldest(runningOnTime).startedAt + OVERDUE_NANOS <= now) {
            QueueEntry overdue = oldest(runningOnTime);
            runningOnTime.remove(overdue);
            overdue.partition.running--;
            markIfReady(overdue.partition);
        }
        while (bulkInFlight.size() >= bulkLimit && oldest(bulkInFlight).startedAt + slowNanos <= now) {
            bulkInFlight.remove(oldest(bulkInFlight));
        }
    }

    /** The next time at which a key may become able to start without any call to this queue. */
    private synchronized long nextChange() {
        long next = timers.isEmpty() ? Long.MAX_VALUE : timers.first().due();
        Pause pause = pauses.peek();
        next = pause == null ? next : Math.min(next, pause.until());
        next = runningOnTime.isEmpty() ? next : Math.min(next, oldest(runningOnTime).startedAt + OVERDUE_NANOS);
        return bulkInFlight.size() < bulkLimit ? next : Math.min(next, oldest(bulkInFlight).startedAt + slowNanos);
    }

    private static QueueEntry oldest(Set<QueueEntry> running) {
        return running.iterator().next();
    }

    /** Waits for the next key that may run. The caller must call {@link #done} with it. */
    public synchronized Object take() throws InterruptedException {
        Optional<Object> key = poll();
        while (key.isEmpty()) {
            TimeUnit.NANOSECONDS.timedWait(this, Math.max(1, nextChange() - now()));
            key = poll();
        }
        return key.get();
    }

    /** The ticker's reading when a key that is now running became due. */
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
        if (runningOnTime.remove(entry)) {
            entry.partition.running--;
        }
        if (bulkInFlight.remove(entry) && bulkInFlight.size() == bulkLimit - 1) {
            notifyAll();
        }
        if (entry.isPending) {
            enqueue(entry);
            return;
        }
        if (!entry.hasFailed) {
            entry.failures = 0;
        }
        markIfReady(entry.partition);
        if (entry.timer == null) {
            entries.remove(key);
            entry.partition.removeEntry(entry);
            dropIfIdle(entry.partition);
        }
    }

    private synchronized void dropIfIdle(QueuePartition partition) {
        if (partition.isIdle()) {
            partitions.remove(partition.name);
        }
    }

    /** Whether a key is waiting, running or has a timer. */
    public synchronized boolean holds(Object key) {
        return entries.containsKey(key);
    }

    /** How many keys are due and have not started. */
    public synchronized int depth() {
        return depth;
    }

    private synchronized QueueEntry entry(Object key) {
        return entries.computeIfAbsent(key, this::createEntry);
    }

    private synchronized QueueEntry createEntry(Object key) {
        QueuePartition partition = partitions.computeIfAbsent(partitionOf.apply(key), QueuePartition::new);
        return partition.createEntry(key, groupOf.apply(key), tenantOf.apply(key));
    }

    private synchronized void add(QueueEntry entry, boolean isUrgent, boolean goesAhead) {
        if (entry.isPending && (entry.isUrgent || !isUrgent) && !goesAhead) {
            return;
        }
        if (!entry.isPending) {
            depth++;
            entry.pendingSince = ticker.nanos();
        } else {
            entry.group.waiting(entry.isUrgent).remove(entry);
            entry.partition.removeFromBacklog(entry);
        }
        entry.isPending = true;
        entry.isUrgent |= isUrgent;
        long round = entry.partition.addToBacklog(entry);
        entry.round = goesAhead ? 0 : round;
        entry.position = goesAhead ? - ++sequence : ++sequence;
        if (!entry.isRunning) {
            enqueue(entry);
        }
    }

    private synchronized void cancelTimer(QueueEntry entry) {
        if (entry.timer != null) {
            timers.remove(entry.timer);
            entry.timer = null;
        }
    }

    private synchronized void enqueue(QueueEntry entry) {
        entry.group.waiting(entry.isUrgent).add(entry);
        markIfReady(entry.partition);
    }

    private synchronized void markIfReady(QueuePartition partition) {
        QueueEntry next = nextIn(partition);
        if (next != null
                && (next.isUrgent
                        ? readyForUrgent.add(partition)
                        : readyForBulk.add(partition) && bulkInFlight.size() < bulkLimit)) {
            notifyAll();
        }
    }

    private synchronized @Nullable QueueEntry nextIn(QueuePartition partition) {
        return partition.next(limits.applyAsInt(partition.name));
    }

    private long now() {
        return ticker.nanos() - origin;
    }
}
