package dev.drover.pull.cache;

import java.util.Optional;
import java.util.OptionalLong;

/** Says whether {@link MailboxCache} is in sync with the hub. */
public interface MailboxCacheSync {
    /** When the cache was last fully listed. Empty unless it has been watched without a break since then. */
    OptionalLong syncedSince();

    /** Why the last list failed, until a list succeeds. */
    Optional<Throwable> failure();
}
