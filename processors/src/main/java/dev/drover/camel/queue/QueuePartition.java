package dev.drover.camel.queue;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The keys of a {@link WorkQueue} that share one concurrency limit, such as the copies on one edge. They fall into
 * groups, such as the copies of one kind. The limit applies to each group, and to the partition without its overdue
 * keys, so a group whose keys hang cannot block the other groups. The queue's lock guards every field.
 *
 * <p>Tenants, such as teams, take turns, and each round has one turn of each tenant. However many keys one tenant has
 * added, another's first key waits for at most two of its turns.
 */
final class QueuePartition {
    /** How many urgent keys a team may have pending. More are one large change, which must not overtake others. */
    private static final int MAX_URGENT = 32;

    /** The keys in one turn at bulk work. A small team is done in one turn, and so its status is written only once. */
    private static final int BULK_TURN = 16;

    private static final Comparator<QueueEntry> BY_POSITION =
            Comparator.<QueueEntry>comparingLong(entry -> entry.round).thenComparingLong(entry -> entry.position);

    /** An urgent key goes first, and then a key of the group that has the fewest keys running. */
    private static final Comparator<QueueEntry> BY_PRIORITY = Comparator.<QueueEntry>comparingInt(
                    entry -> entry.isUrgent ? 0 : 1)
            .thenComparingInt(entry -> entry.group.running)
            .thenComparing(BY_POSITION);

    static final class Group {
        private final Object name;
        private final NavigableSet<QueueEntry> urgent = new TreeSet<>(BY_POSITION);
        private final NavigableSet<QueueEntry> bulk = new TreeSet<>(BY_POSITION);
        private int entries;
        int running;

        private Group(Object name) {
            this.name = name;
        }

        NavigableSet<QueueEntry> waiting(boolean isUrgent) {
            return isUrgent ? urgent : bulk;
        }
    }

    /** One tenant's pending keys of one urgency. */
    private static final class Backlog {
        int size;
        long lastRound;
        int inLastRound;

        /** Whether a bulk backlog has keys that were meant to be urgent. */
        boolean hasOverflow;
    }

    final Object name;
    private final Map<Object, Group> groups = new HashMap<>(4);
    private final Map<Object, Backlog> urgentBacklogs = new HashMap<>(2);
    private final Map<Object, Backlog> bulkBacklogs = new HashMap<>(2);

    /** How many of the partition's keys are running and not overdue. */
    int running;

    int startedInBatch;
    long pausedUntil;
    boolean isPaused;

    QueuePartition(Object name) {
        this.name = name;
    }

    QueueEntry createEntry(Object key, Object groupName, Object tenant) {
        Group group = groups.computeIfAbsent(groupName, Group::new);
        group.entries++;
        return new QueueEntry(key, this, group, tenant);
    }

    /**
     * Whether a key that is about to be added may be urgent. Once a team has too many urgent keys, all its further keys
     * are bulk until it has no bulk key left. A steady stream of its edits thus starves nobody's bulk work.
     */
    boolean admitsAsUrgent(QueueEntry entry) {
        if (entry.isUrgent || entry.tenant.equals(WorkQueue.MAIN_TENANT)) {
            return true;
        }
        Backlog urgent = urgentBacklogs.get(entry.tenant);
        if (urgent != null && urgent.size >= MAX_URGENT) {
            bulkBacklogs.computeIfAbsent(entry.tenant, same -> new Backlog()).hasOverflow = true;
        }
        Backlog bulk = bulkBacklogs.get(entry.tenant);
        return bulk == null || !bulk.hasOverflow;
    }

    /**
     * Counts a key as pending, and returns its round: that of its tenant's last turn if that has room, or a later one.
     */
    long addToBacklog(QueueEntry entry) {
        Backlog backlog = backlogs(entry.isUrgent).computeIfAbsent(entry.tenant, same -> new Backlog());
        long present = presentRound(entry.isUrgent);
        if (entry.isUrgent || backlog.size == 0 || backlog.inLastRound == BULK_TURN || backlog.lastRound < present) {
            backlog.lastRound = Math.max(backlog.lastRound, present) + 1;
            backlog.inLastRound = 0;
        }
        backlog.size++;
        backlog.inLastRound++;
        return backlog.lastRound;
    }

    void removeFromBacklog(QueueEntry entry) {
        backlogs(entry.isUrgent)
                .computeIfPresent(entry.tenant, (same, backlog) -> --backlog.size == 0 ? null : backlog);
    }

    private Map<Object, Backlog> backlogs(boolean isUrgent) {
        return isUrgent ? urgentBacklogs : bulkBacklogs;
    }

    /** The earliest round of any waiting key, or 0 if none waits. */
    private long presentRound(boolean isUrgent) {
        long earliest = Long.MAX_VALUE;
        for (Group group : groups.values()) {
            NavigableSet<QueueEntry> waiting = group.waiting(isUrgent);
            earliest = waiting.isEmpty() ? earliest : Math.min(earliest, waiting.first().round);
        }
        return earliest == Long.MAX_VALUE ? 0 : earliest;
    }

    void removeEntry(QueueEntry entry) {
        if (--entry.group.entries == 0) {
            groups.remove(entry.group.name);
        }
    }

    boolean isIdle() {
        return groups.isEmpty() && !isPaused;
    }

    /** The key that may start next, if any may. */
    @Nullable
    QueueEntry next(int limit) {
        if (isPaused || running >= limit) {
            return null;
        }
        QueueEntry best = null;
        for (Group group : groups.values()) {
            NavigableSet<QueueEntry> waiting = group.waiting(!group.urgent.isEmpty());
            if (group.running < limit && !waiting.isEmpty()) {
                best = best == null || BY_PRIORITY.compare(waiting.first(), best) < 0 ? waiting.first() : best;
            }
        }
        return best;
    }
}
