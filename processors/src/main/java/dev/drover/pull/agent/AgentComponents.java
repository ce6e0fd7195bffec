package dev.drover.pull.agent;

import dev.drover.core.Ticker;
import dev.drover.edge.EdgeReconciler;
import dev.drover.edge.EdgeReconcilers;
import dev.drover.kube.http.ApiRequest;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.http.KubeClientFactory;
import dev.drover.pull.cache.MailboxCache;
import dev.drover.pull.cache.MailboxCacheSync;
import dev.drover.pull.cache.MailboxWatches;
import dev.drover.pull.cache.ObservedMailbox;
import dev.drover.pull.format.MailboxIndex;
import dev.drover.pull.format.MailboxNames;
import dev.drover.pull.format.MailboxWrite;
import dev.drover.push.PushPodReader;
import dev.drover.safety.rules.DeletionBrake;
import dev.drover.spi.DialectSet;
import dev.drover.state.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The parts of one agent, for one hub id. Its routes take them through their steps. */
public final class AgentComponents implements AutoCloseable {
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
            Optional<MailboxIndex> first,
            Duration unreachableAfter,
            MailboxCache mailboxes,
            MailboxCacheSync tidings) {
        ObservedMailbox mailbox() {
            return mailboxes.of(edge);
        }
    }

    /** Who the agent is, and the two servers. It takes the clients over. */
    public record Station(String edge, String version, KubeClientFactory clients, KubeClient hub, KubeClient server) {
        /** For the next agent, with this client of the hub. */
        public Station anew(KubeClient nextHub) {
            return new Station(edge, version, clients, nextHub, clients.connect(server));
        }
    }

    private final Station station;
    private final Post post;
    private final MailboxWatches watches;
    private final AgentDesiredState desiredState;
    private final MailboxAcceptor acceptor;
    private final EdgeReconcilers connections;
    private final AgentPodDiagnoser podDiagnoser;
    private final WorkStatusReporter reporter;
    private final AgentHubConnection hubConnection;

    /** The span is for as long as no index gives the hub's. */
    public AgentComponents(Station station, Optional<MailboxIndex> first, Duration unreachableAfter, Ticker ticker) {
        String edge = station.edge();
        Store store = new Store(
                first.map(MailboxIndex::hub).orElse(NO_HUB),
                new Store.Caution(first.isEmpty(), DeletionBrake.Limits.OFF),
                new DialectSet(List.of()),
                ticker);
        MailboxCache mailboxes = new MailboxCache(ticker, any -> false);
        Duration span = first.map(index -> index.hubInfo().unreachableAfter()).orElse(unreachableAfter);
        this.station = station;
        this.watches = MailboxWatches.ofOne(station.hub(), ticker, mailboxes, edge);
        this.post = new Post(store, edge, station.version(), first, span, mailboxes, watches);
        this.desiredState = new AgentDesiredState(
                store.hubCache(),
                store.copies(),
                store.edgeStates(),
                store.restoreGuard(),
                store.writeFreeze(),
                store.ticker(),
                edge);
        this.acceptor = new MailboxAcceptor(post, desiredState, new OfflineMailboxStore(station.server(), edge));
        this.connections = store.newEdgeReconcilers(acceptor, station.clients(), Map.of(), span);
        EdgeReconciler connection = connections.open(edge);
        connection.connection().useClient(station.server());
        this.podDiagnoser = new AgentPodDiagnoser(store.copies(), new PushPodReader(store.edgeStates(), connections));
        AgentStatusBuilder statusBuilder = new AgentStatusBuilder(
                store.copies(), store.jobRuns(), store.ticker(), edge, desiredState, podDiagnoser);
        this.reporter = new WorkStatusReporter(post, desiredState, statusBuilder);
        HeartbeatBuilder heartbeatBuilder =
                new HeartbeatBuilder(post, connection, desiredState, acceptor, statusBuilder, reporter);
        this.hubConnection = new AgentHubConnection(post, watches, heartbeatBuilder, acceptor::whyIdle);
    }

    /** The index to start for: the one that the edge keeps, or else the mailbox's. It waits for each a moment. */
    public static Optional<MailboxIndex> findIndex(Station station) {
        Duration moment = Duration.ofSeconds(3);
        ApiRequest read = ApiRequest.get(MailboxNames.object(MailboxNames.INDEXES, station.edge(), MailboxNames.INDEX));
        return new OfflineMailboxStore(station.server(), station.edge())
                .readIndex(moment)
                .join()
                .or(() -> MailboxIndex.read(
                        station.hub().send(read.within(moment)).join().json().path("spec")));
    }

    /** Whether the agent must start afresh, since the latest index gives the hub another id or another pace. */
    public boolean isSuperseded() {
        return acceptor.latestIndex()
                .filter(index -> post.first().isEmpty()
                        || !index.hub().equals(store().hubCache().id())
                        || !index.hubInfo().unreachableAfter().equals(post.unreachableAfter()))
                .isPresent();
    }

    /** The reports that are due. There are none while what the agent knows of either side may be out of date. */
    public MailboxWrite.Batch reports(Instant now) {
        return acceptor.isEdgeReady()
                        && acceptor.hasDecided()
                        && watches.syncedSince().isPresent()
                ? reporter.plan(now)
                : MailboxWrite.Batch.NONE;
    }

    public Station station() {
        return station;
    }

    public Store store() {
        return post.store();
    }

    public MailboxCache mailboxes() {
        return post.mailboxes();
    }

    public AgentDesiredState orders() {
        return desiredState;
    }

    public MailboxAcceptor receiver() {
        return acceptor;
    }

    public EdgeReconcilers links() {
        return connections;
    }

    public AgentPodDiagnoser pods() {
        return podDiagnoser;
    }

    public WorkStatusReporter reporter() {
        return reporter;
    }

    public AgentHubConnection uplink() {
        return hubConnection;
    }

    @Override
    public void close() {
        watches.close();
        connections.close();
        station.hub().close();
    }
}
