package dev.drover.pull.hub;

import dev.drover.core.TransportType;
import dev.drover.hub.HubConnection;
import dev.drover.pull.cache.MailboxWatches;
import dev.drover.state.HubQueries;

/** The bean {@code mailboxWatches}: runs the hub's watches of all mailboxes while the fleet has a pull edge. */
public record MailboxWatchBean(HubQueries hubCache, HubConnection hub, MailboxWatches watches) {
    /** A fleet with no pull edge needs neither the watches nor their CRDs. */
    public void startOrStop() {
        if (hub.reachedSince().isPresent()
                && !hubCache.edgeNames(TransportType.PULL).isEmpty()) {
            watches.start();
        } else {
            watches.stop();
        }
    }

    /** Whether the watches have neither synced nor failed. */
    public boolean arePending() {
        return watches.syncedSince().isEmpty() && watches.failure().isEmpty();
    }
}
