package dev.drover.pull.agent;

import dev.drover.kube.ClientExceptions;
import dev.drover.pull.cache.MailboxCacheSync;
import java.util.concurrent.CompletableFuture;

/**
 * Tracks whether the hub's last answer was to refuse the agent's credentials. The edge may then have another owner, so
 * the agent changes nothing. The refusal is stored on the edge, so that neither a restart nor an outage ends it. Only
 * the queue {@code mailbox} loads and saves it, and any thread may ask it.
 */
final class HubRefusalTracker {
    private final MailboxCacheSync hub;
    private final OfflineMailboxStore offlineStore;
    private volatile boolean isRefused;
    private boolean isSaved;

    HubRefusalTracker(MailboxCacheSync hub, OfflineMailboxStore offlineStore) {
        this.hub = hub;
        this.offlineStore = offlineStore;
    }

    CompletableFuture<Void> load() {
        return offlineStore.isMarkedRefused().thenAccept(isMarked -> {
            isSaved = isMarked;
            isRefused |= isMarked;
        });
    }

    /** Takes the hub's latest answer into account, and says whether the agent is refused. */
    boolean isRefused() {
        if (hub.syncedSince().isPresent()) {
            isRefused = false;
        } else if (hub.failure().filter(ClientExceptions::isAuthFailure).isPresent()) {
            isRefused = true;
        }
        return isRefused;
    }

    /** Writes to the edge only if the hub's answer has changed. */
    CompletableFuture<Void> save() {
        boolean now = isRefused();
        return now == isSaved
                ? CompletableFuture.completedFuture(null)
                : offlineStore.markRefused(now).thenRun(() -> isSaved = now);
    }
}
