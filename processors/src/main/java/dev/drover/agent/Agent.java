package dev.drover.agent;

import dev.drover.edge.Link;
import dev.drover.edge.Links;
import dev.drover.edge.PushPodReader;
import dev.drover.kube.ApiServer;
import dev.drover.kube.Clients;
import dev.drover.kube.Request;
import dev.drover.mailbox.Addresses;
import dev.drover.mailbox.Index;
import dev.drover.mailbox.Mailbox;
import dev.drover.mailbox.MailboxWatches;
import dev.drover.mailbox.Mailboxes;
import dev.drover.mailbox.Mailroom;
import dev.drover.mailbox.Tidings;
import dev.drover.model.Dialects;
import dev.drover.model.Ticker;
import dev.drover.plan.Brake;
import dev.drover.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The parts of one agent, for one hub id. Its routes take them through their steps. */
public final class Agent implements AutoCloseable {
    /** Stands for the hub's id until there is an index. Nothing is written under it. */
    private static final String NO_HUB = "none";

    /**
     * What the parts share.
     *
     * @param first the index that the agent was started for; empty if none could be found
     */
    record Post(
            Store store,
            String edge,
            String version,
            Optional<Index> first,
            Duration unreachableAfter,
            Mailboxes mailboxes,
            Tidings tidings) {
        Mailbox mailbox() {
            return mailboxes.of(edge);
        }
    }

    /** Who the agent is, and the two servers. It takes the clients over. */
    public record Station(String edge, String version, Clients clients, ApiServer hub, ApiServer server) {
        /** For the next agent, with this client of the hub. */
        public Station anew(ApiServer nextHub) {
            return new Station(edge, version, clients, nextHub, clients.connect(server));
        }
    }

    private final Station station;
    private final Post post;
    private final MailboxWatches watches;
    private final Orders orders;
    private final Receiver receiver;
    private final Links links;
    private final Pods pods;
    private final Reporter reporter;
    private final Uplink uplink;

    /** The span is for as long as no index gives the hub's. */
    public Agent(Station station, Optional<Index> first, Duration unreachableAfter, Ticker ticker) {
        String edge = station.edge();
        Store store = new Store(
                first.map(Index::hub).orElse(NO_HUB),
                new Store.Caution(first.isEmpty(), Brake.Limits.OFF),
                new Dialects(List.of()),
                ticker);
        Mailboxes mailboxes = new Mailboxes(ticker, any -> false);
        Duration span = first.map(index -> index.brief().unreachableAfter()).orElse(unreachableAfter);
        this.station = station;
        this.watches = MailboxWatches.ofOne(station.hub(), ticker, mailboxes, edge);
        this.post = new Post(store, edge, station.version(), first, span, mailboxes, watches);
        this.orders = new Orders(store, edge);
        this.receiver = new Receiver(post, orders, new Stash(station.server(), edge));
        this.links = new Links(store, receiver, station.clients(), Map.of(), span);
        Link link = links.open(edge);
        link.connect(station.server());
        this.pods = new Pods(store, new PushPodReader(store, links));
        Receipts receipts = new Receipts(store, edge, orders, pods);
        this.reporter = new Reporter(post, orders, receipts);
        Notary notary = new Notary(post, link, orders, receiver, receipts, reporter);
        this.uplink = new Uplink(post, watches, notary, receiver::whyIdle);
    }

    /** The index to start for: the one that the edge keeps, or else the mailbox's. It waits for each a moment. */
    public static Optional<Index> findIndex(Station station) {
        Duration moment = Duration.ofSeconds(3);
        Request read = Request.get(Addresses.object(Addresses.INDEXES, station.edge(), Addresses.INDEX));
        return new Stash(station.server(), station.edge())
                .peek(moment)
                .join()
                .or(() -> Index.read(
                        station.hub().send(read.within(moment)).join().json().path("spec")));
    }

    /** Whether the agent must start afresh, since the latest index gives the hub another id or another pace. */
    public boolean isSuperseded() {
        return receiver.latest()
                .filter(index -> post.first().isEmpty()
                        || !index.hub().equals(store().hubId())
                        || !index.brief().unreachableAfter().equals(post.unreachableAfter()))
                .isPresent();
    }

    /** The reports that are due. There are none while what the agent knows of either side may be out of date. */
    public Mailroom.Round reports(Instant now) {
        return receiver.isReady()
                        && receiver.hasDecided()
                        && watches.openSince().isPresent()
                ? reporter.next(now)
                : Mailroom.Round.NONE;
    }

    public Station station() {
        return station;
    }

    public Store store() {
        return post.store();
    }

    public Mailboxes mailboxes() {
        return post.mailboxes();
    }

    public Orders orders() {
        return orders;
    }

    public Receiver receiver() {
        return receiver;
    }

    public Links links() {
        return links;
    }

    public Pods pods() {
        return pods;
    }

    public Reporter reporter() {
        return reporter;
    }

    public Uplink uplink() {
        return uplink;
    }

    @Override
    public void close() {
        watches.close();
        links.close();
        station.hub().close();
    }
}
