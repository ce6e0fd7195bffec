package dev.drover.mailbox;

import java.util.Optional;
import java.util.OptionalLong;

/** How far {@link Mailboxes} can be trusted. */
public interface Tidings {
    /** When the present spell of being fully listed and followed began. Empty outside one. */
    OptionalLong openSince();

    /** Why the last listing failed, until one succeeds. */
    Optional<Throwable> failure();
}
