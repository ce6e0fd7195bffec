package dev.drover.core;

/** A work queue key that names its partition. Keys of one partition share a fair turn and a concurrency limit. */
public interface PartitionedKey {
    String partition();
}
