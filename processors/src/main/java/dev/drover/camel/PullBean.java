package dev.drover.camel;

import dev.drover.edge.Links;
import dev.drover.hub.Hub;
import dev.drover.mailbox.MailboxWatches;
import dev.drover.mailbox.Mailroom;
import dev.drover.model.Edge;
import dev.drover.store.Store;
import java.util.Optional;
import org.apache.camel.Header;

/** The bean {@code pull}: keeps the watches of the mailboxes, and keeps the two ways to an edge apart. */
public final class PullBean {
    private final Store store;
    private final Hub hub;
    private final Links links;
    private final Mailroom mailroom;
    private final MailboxWatches watches;

    PullBean(Store store, Hub hub, Links links, Mailroom mailroom, MailboxWatches watches) {
        this.store = store;
        this.hub = hub;
        this.links = links;
        this.mailroom = mailroom;
        this.watches = watches;
    }

    /** A fleet with no pull edge needs neither the watches nor their CRDs. */
    public void follow() {
        if (hub.reachedSince().isPresent() && store.hub().edges().stream().anyMatch(Edge::isPull)) {
            watches.follow();
        } else {
            watches.stop();
        }
    }

    /** Forgets what was learnt of an edge by a way that its EdgeCluster no longer gives. */
    public void dropOtherWays(@Header(Headers.EDGE) String name) {
        Optional<Edge> edge = store.hub().edge(name);
        boolean hadLink = edge.map(Edge::isPull).orElse(true) && links.forget(name);
        boolean hadDesk = !edge.map(Edge::isPull).orElse(false) && mailroom.forget(name);
        if (hadLink || hadDesk || edge.isEmpty()) {
            store.forget(name);
        }
        if (hadLink && edge.isPresent()) {
            mailroom.takeFromPush(name);
        }
    }

    public boolean isPull(@Header(Headers.EDGE) String name) {
        return store.hub().isPull(name);
    }

    public boolean isUnwatched() {
        return watches.openSince().isEmpty() && watches.failure().isEmpty();
    }
}
