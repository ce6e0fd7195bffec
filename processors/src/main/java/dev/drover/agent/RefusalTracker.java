package dev.drover.agent;

import dev.drover.kube.Failures;
import dev.drover.mailbox.Tidings;
import java.util.concurrent.CompletableFuture;

/**
 * Whether the hub's last answer was to refuse the agent's credentials. The edge may then have another owner, so the
 * agent changes nothing. The refusal is kept with the cache, so that neither a restart nor a lost link ends it.
 */
final class RefusalTracker {
    private final Tidings hub;
    private final Stash stash;
    private volatile boolean isRefused;
    private boolean isSaved;

    RefusalTracker(Tidings hub, Stash stash) {
        this.hub = hub;
        this.stash = stash;
    }

    CompletableFuture<Void> load() {
        return stash.isMarkedRefused().thenAccept(isMarked -> {
            isSaved = isMarked;
            isRefused |= isMarked;
        });
    }

    /** Takes the hub's latest answer into account, and says whether the agent is refused. */
    boolean isRefused() {
        if (hub.openSince().isPresent()) {
            isRefused = false;
        } else if (hub.failure().filter(Failures::isRefusalOfCredentials).isPresent()) {
            isRefused = true;
        }
        return isRefused;
    }

    /** Writes to the edge only if the hub's answer has changed. */
    CompletableFuture<Void> save() {
        boolean now = isRefused();
        return now == isSaved
                ? CompletableFuture.completedFuture(null)
                : stash.markRefused(now).thenRun(() -> isSaved = now);
    }
}
