package dev.drover.pull.agent;

import dev.drover.pull.cache.MailboxCache;
import dev.drover.pull.cache.ObservedMailbox;
import dev.drover.pull.format.MailboxIndex;
import java.util.Optional;

/**
 * An agent's view of its own mailbox, which is on the hub or comes through the gateway.
 *
 * @param hubId the hub that the agent works for. It ignores an index or a manifest of any other hub
 * @param firstIndex the index that the agent was started for; empty if none could be found
 */
public record AgentMailbox(
        String edge, String hubId, Optional<MailboxIndex> firstIndex, MailboxCache cache, MailboxLink link) {
    ObservedMailbox observed() {
        return cache.of(edge);
    }

    /** The index on the hub, as the watch last showed it. */
    Optional<MailboxIndex> index() {
        return observed().index();
    }

    boolean isSynced() {
        return link.syncedSince().isPresent();
    }
}
