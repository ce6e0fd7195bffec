package dev.drover.camel.queue;

import org.jspecify.annotations.Nullable;

/** The scheduling state of one key in a {@link WorkQueue}. The queue's lock guards every field. */
final class QueueEntry {
    record Timer(long due, long sequence, QueueEntry entry) {}

    final Object key;
    final QueuePartition partition;
    final QueuePartition.Group group;

    /** Whose work the key is. The tenants of a partition take turns. */
    final Object tenant;

    boolean isPending;
    boolean isUrgent;
    boolean isRunning;
    boolean wasUrgent;
    boolean hasFailed;
    int failures;
    long pendingSince;
    long runDueAt;
    long startedAt;

    /** Of two waiting keys, the one in the earlier round starts first. It must not change while the key waits. */
    long round;

    /** The order within a round, lowest first. It must not change while the key waits. */
    long position;

    @Nullable
    Timer timer;

    QueueEntry(Object key, QueuePartition partition, QueuePartition.Group group, Object tenant) {
        this.key = key;
        this.partition = partition;
        this.group = group;
        this.tenant = tenant;
    }
}
