package dev.drover.hub;

import dev.drover.core.DroverException;
import dev.drover.kube.http.KubeClient;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/** Holds the hub's API client, and whether the hub answers. Only the hub's probe changes it; any thread reads it. */
public final class HubConnection {
    private final KubeClient server;
    private final String identity;
    private final Runnable restart;
    private volatile OptionalLong reachedSince = OptionalLong.empty();

    /** The callback restarts the pipeline. It runs, for example, if another cluster answers at the same address. */
    public HubConnection(KubeClient server, String identity, Runnable restart) {
        this.server = server;
        this.identity = identity;
        this.restart = restart;
    }

    public KubeClient server() {
        return server;
    }

    /** The UID of the hub's kube-system Namespace. */
    public String identity() {
        return identity;
    }

    /** Restarts the pipeline, since some of what it knows about the hub no longer holds. */
    void restartPipeline() {
        restart.run();
    }

    /** Fails unless the hub answers, and is still the same cluster. */
    CompletableFuture<Void> verify(Duration timeout) {
        return server.clusterUid(timeout).thenAccept(current -> {
            if (!current.equals(identity)) {
                restart.run();
                throw new DroverException("another cluster now answers at the hub's address");
            }
        });
    }

    /** The time since which the hub has answered every probe. Empty while the hub is unreachable. */
    public OptionalLong reachedSince() {
        return reachedSince;
    }

    /** Returns whether the hub was unreachable before. */
    boolean recordSuccess(long now) {
        boolean hasChanged = reachedSince.isEmpty();
        if (hasChanged) {
            reachedSince = OptionalLong.of(now);
        }
        return hasChanged;
    }

    /** Returns whether the hub was answering before. */
    boolean recordFailure() {
        boolean hasChanged = reachedSince.isPresent();
        reachedSince = OptionalLong.empty();
        return hasChanged;
    }
}
