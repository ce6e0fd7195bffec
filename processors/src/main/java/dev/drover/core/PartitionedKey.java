package dev.drover.core;

/** A queue's key that says with which others it shares its turns and its limit. */
public interface PartitionedKey {
    String lane();
}
