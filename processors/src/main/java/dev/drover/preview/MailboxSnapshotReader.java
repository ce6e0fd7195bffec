package dev.drover.preview;

import dev.drover.core.EdgeClusterSpec;
import dev.drover.edge.CachedHubFacts;
import dev.drover.hub.HubConnection;
import dev.drover.pull.cache.MailboxCache;
import dev.drover.pull.cache.MailboxWatches;
import dev.drover.pull.hub.PullTransport;
import dev.drover.state.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** One look at the mailboxes, which stand for the pull edges in a command. */
public final class MailboxSnapshotReader {
    private static final Duration LISTING = Duration.ofMinutes(2);

    private final Store store;
    private final MailboxCache mailboxes;
    private final MailboxWatches watches;
    private final PullTransport pullTransport;

    public MailboxSnapshotReader(Store store, HubConnection hub, Duration unreachableAfter) {
        this.store = store;
        this.mailboxes = new MailboxCache(store.ticker(), edge -> false);
        this.watches = MailboxWatches.ofAll(hub.server(), store, mailboxes);
        this.pullTransport =
                new PullTransport(store, new CachedHubFacts(hub, store.demand()), mailboxes, watches, unreachableAfter);
    }

    PullTransport mailroom() {
        return pullTransport;
    }

    /** Takes every pull edge's reports into the store. A fleet with none costs no request. */
    void read() {
        List<String> edges = store.hub().edges().stream()
                .filter(EdgeClusterSpec::isPull)
                .map(EdgeClusterSpec::name)
                .toList();
        if (edges.isEmpty()) {
            return;
        }
        CompletableFuture<Void> listed = new CompletableFuture<>();
        mailboxes.feed().subscribe(event -> {
            if (watches.openSince().isPresent() || watches.failure().isPresent()) {
                listed.complete(null);
            }
        });
        try (watches) {
            watches.follow();
            listed.orTimeout(LISTING.toSeconds(), TimeUnit.SECONDS).join();
        }
        Instant now = Instant.now();
        edges.forEach(edge -> pullTransport.glance(edge, now));
    }
}
