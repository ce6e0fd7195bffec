package dev.drover.pull.gateway;

import dev.drover.core.DroverException;
import dev.drover.core.Ticker;
import dev.drover.core.TransportType;
import dev.drover.delivery.EdgeTransport;
import dev.drover.delivery.PodReader;
import dev.drover.gateway.api.AgentSessions;
import dev.drover.kube.http.ApiReader;
import dev.drover.pull.format.MailboxIndex;
import dev.drover.pull.gateway.protocol.MessageCompressor;
import dev.drover.pull.gateway.protocol.MessageReader;
import dev.drover.pull.hub.AgentReportImporter;
import dev.drover.pull.hub.DesiredMailbox;
import dev.drover.pull.hub.DesiredMailboxes;
import dev.drover.pull.hub.MailboxIndexBuilder;
import dev.drover.state.HubQueries;
import dev.drover.state.WriteFreeze;
import io.vertx.core.http.WebSocketBase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The transport of gateway edges. It owns the state of each, with one lock for each edge, and takes the connections of
 * their agents. The queues {@code copies}, {@code edges} and {@code gateway} all enter through {@link #withEdge}.
 */
public final class GatewayTransport implements EdgeTransport, DesiredMailboxes, AgentSessions {

    /** With the messages of this many agents unread, no other agent is admitted. */
    private static final int MAX_UNREAD = 1000;

    private final Map<String, GatewayEdge> edges = new ConcurrentHashMap<>();
    private final GatewayEdge.Context edgeContext;
    private final AgentSession.Context sessionContext;

    public GatewayTransport(
            AgentReportImporter.Caches caches,
            Ticker ticker,
            WriteFreeze writeFreeze,
            MailboxIndexBuilder indexBuilder,
            GatewayBacklog backlog) {
        MessageCompressor compressor = new MessageCompressor();
        this.edgeContext = new GatewayEdge.Context(
                caches, ticker, writeFreeze, indexBuilder, backlog, compressor, new ManifestBatcher(compressor));
        this.sessionContext =
                new AgentSession.Context(ticker, compressor, new MessageReader(), backlog, new AtomicInteger());
    }

    private GatewayEdge edge(String name) {
        GatewayEdge known = edges.get(name);
        return known != null ? known : edges.computeIfAbsent(name, same -> new GatewayEdge(name, edgeContext));
    }

    /** Runs a function under an edge's lock. */
    <T> T withEdge(String name, Function<GatewayEdge, T> function) {
        GatewayEdge edge = edge(name);
        synchronized (edge) {
            return function.apply(edge);
        }
    }

    /** Ends the connections that have carried nothing for this long. */
    void closeSilentConnections(Duration span) {
        edges.values().forEach(edge -> edge.closeIfSilentFor(span));
    }

    /** The edges that pass a test, which runs under the lock of each. */
    List<String> edgesWhere(Predicate<GatewayEdge> test) {
        List<String> names = new ArrayList<>();
        edges.forEach((name, edge) -> {
            synchronized (edge) {
                if (test.test(edge)) {
                    names.add(name);
                }
            }
        });
        return names;
    }

    @Override
    public <T> T withMailbox(String edge, Function<DesiredMailbox, T> function) {
        return withEdge(edge, state -> function.apply(state.desired));
    }

    @Override
    public ApiReader reader(String edge) {
        return Optional.ofNullable(edges.get(edge))
                .flatMap(GatewayEdge::connection)
                .orElseThrow(() -> new DroverException(AgentApiReader.NOT_CONNECTED))
                .reader();
    }

    @Override
    public PodReader pods() {
        return reportedPods();
    }

    @Override
    public boolean forget(String edge) {
        GatewayEdge forgotten = edges.remove(edge);
        if (forgotten != null) {
            forgotten.attach(null);
        }
        return forgotten != null;
    }

    /** The caches have just been cleared of the edge, so an agent that was quicker must report again. */
    @Override
    public void takeOver(String edge) {
        forget(edge);
        withEdge(edge, state -> state.desired.isLeftOver = true);
    }

    @Override
    public boolean hasCapacity() {
        return sessionContext.unread().get() < MAX_UNREAD;
    }

    @Override
    public Runnable open(String edge, WebSocketBase socket) {
        AgentSession session = new AgentSession(edge, socket, sessionContext);
        session.channel()
                .answerWithin(
                        MailboxIndex.renewalInterval(edgeContext.indexBuilder().unreachableAfter()));
        edge(edge).attach(session);
        session.channel().start();
        return session::close;
    }

    @Override
    public Optional<byte[]> snapshot(String edge) {
        HubQueries hub = edgeContext.caches().hub();
        if (hub.transport(edge) != TransportType.GATEWAY) {
            return Optional.empty();
        }
        EdgeSnapshot snapshot = withEdge(
                edge,
                state -> EdgeSnapshot.of(
                        state, edgeContext.caches().edgeStates().get(edge).health()));
        return Optional.of(snapshot.toBytes(edgeContext.compressor()));
    }

    /** For a preview: takes an edge's state from the snapshot that the running Drover has given. */
    public void load(String edge, byte[] bytes) {
        EdgeSnapshot snapshot = EdgeSnapshot.read(bytes, edgeContext.compressor(), sessionContext.reader());
        withEdge(edge, state -> {
            snapshot.loadInto(state.importer);
            return state;
        });
        edgeContext.caches().edgeStates().recordAgentHealth(edge, snapshot.health());
    }
}
