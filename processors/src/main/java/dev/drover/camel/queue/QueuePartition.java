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
 */
final class QueuePartition {
    private static final Comparator<QueueEntry> BY_POSITION = Comparator.comparingLong(entry -> entry.position);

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

    final Object name;
    private final Map<Object, Group> groups = new HashMap<>(4);

    /** How many of the partition's keys are running and not overdue. */
    int running;

    int startedInBatch;
    long pausedUntil;
    boolean isPaused;

    QueuePartition(Object name) {
        this.name = name;
    }

    QueueEntry createEntry(Object key, Object groupName) {
        Group group = groups.computeIfAbsent(groupName, Group::new);
        group.entries++;
        return new QueueEntry(key, this, group);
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
