package dev.drover.forecast;

import dev.drover.edge.HubSponsor;
import dev.drover.hub.Hub;
import dev.drover.mailbox.MailboxWatches;
import dev.drover.mailbox.Mailboxes;
import dev.drover.mailbox.Mailroom;
import dev.drover.model.Edge;
import dev.drover.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** One look at the mailboxes, which stand for the pull edges in a command. */
public final class MailboxVisit {
    private static final Duration LISTING = Duration.ofMinutes(2);

    private final Store store;
    private final Mailboxes mailboxes;
    private final MailboxWatches watches;
    private final Mailroom mailroom;

    public MailboxVisit(Store store, Hub hub, Duration unreachableAfter) {
        this.store = store;
        this.mailboxes = new Mailboxes(store.ticker(), edge -> false);
        this.watches = MailboxWatches.ofAll(hub.server(), store, mailboxes);
        this.mailroom = new Mailroom(store, new HubSponsor(hub, store.demand()), mailboxes, watches, unreachableAfter);
    }

    Mailroom mailroom() {
        return mailroom;
    }

    /** Takes every pull edge's reports into the store. A fleet with none costs no request. */
    void read() {
        List<String> edges = store.hub().edges().stream()
                .filter(Edge::isPull)
                .map(Edge::name)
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
        edges.forEach(edge -> mailroom.glance(edge, now));
    }
}
