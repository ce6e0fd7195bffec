package dev.drover.pull.cache;

import java.util.Optional;
import java.util.OptionalLong;

/** How far {@link MailboxCache} can be trusted. */
public interface MailboxCacheSync {
    /** When the present spell of being fully listed and followed began. Empty outside one. */
    OptionalLong syncedSince();

    /** Why the last listing failed, until one succeeds. */
    Optional<Throwable> failure();
}
