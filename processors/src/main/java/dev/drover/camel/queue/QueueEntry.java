package dev.drover.camel.queue;

import org.jspecify.annotations.Nullable;

/** What a {@link WorkQueue} knows of one key that waits, runs, or has a timer. The queue's lock guards it. */
final class QueueEntry {
    record Timer(long due, long sequence, QueueEntry entry) {}

    final Object key;
    final QueuePartition lane;
    final QueuePartition.Group group;
    boolean isPending;
    boolean isUrgent;
    boolean isRunning;
    boolean wasUrgent;
    boolean hasFailed;
    int failures;
    long pendingSince;
    long runDueAt;
    long startedAt;

    /** Of two keys that wait, the one with the lower position starts first. It must not change while the key waits. */
    long position;

    @Nullable
    Timer timer;

    QueueEntry(Object key, QueuePartition partition, QueuePartition.Group group) {
        this.key = key;
        this.lane = partition;
        this.group = group;
    }
}
