package dev.drover.hub;

import dev.drover.core.DroverException;
import dev.drover.kube.http.KubeClient;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/** The hub's API server, and whether it can be reached. */
public final class HubConnection {
    private final KubeClient server;
    private final String identity;
    private final Runnable onReplaced;
    private volatile OptionalLong reachedSince = OptionalLong.empty();

    /** The last argument is run if another cluster turns up at the same address. Nothing known so far holds for it. */
    public HubConnection(KubeClient server, String identity, Runnable onReplaced) {
        this.server = server;
        this.identity = identity;
        this.onReplaced = onReplaced;
    }

    public KubeClient server() {
        return server;
    }

    /** The UID of its kube-system Namespace. */
    public String identity() {
        return identity;
    }

    /** Has Drover start afresh, since some of what is known of the hub no longer holds. */
    void rewound() {
        onReplaced.run();
    }

    /** Fails unless the hub answers, and is still the same cluster. */
    CompletableFuture<Void> verify(Duration timeout) {
        return server.identity(timeout).thenAccept(current -> {
            if (!current.equals(identity)) {
                onReplaced.run();
                throw new DroverException("another cluster now answers at the hub's address");
            }
        });
    }

    /** When the present spell of contact began. Empty while the hub is lost. */
    public OptionalLong reachedSince() {
        return reachedSince;
    }

    /** Says whether that is news. */
    boolean reached(long now) {
        boolean isNews = reachedSince.isEmpty();
        if (isNews) {
            reachedSince = OptionalLong.of(now);
        }
        return isNews;
    }

    /** Says whether that is news. */
    boolean lost() {
        boolean isNews = reachedSince.isPresent();
        reachedSince = OptionalLong.empty();
        return isNews;
    }
}
