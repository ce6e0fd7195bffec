package dev.drover.core;

/** A work queue key that names its partition. Partitions are served fairly, and each has a concurrency limit. */
public interface PartitionedKey {
    String partition();
}
