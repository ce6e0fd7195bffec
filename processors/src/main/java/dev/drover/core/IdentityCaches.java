package dev.drover.core;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;

/** Creates thread-safe caches of what is computed from an immutable object, such as one version of a hub object. */
public final class IdentityCaches {
    private IdentityCaches() {}

    /** The cache compares keys by identity, and drops an entry when its key is garbage-collected. */
    public static <K, V> Cache<K, V> create() {
        return Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();
    }
}
