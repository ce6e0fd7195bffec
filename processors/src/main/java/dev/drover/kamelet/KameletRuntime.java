package dev.drover.kamelet;

import dev.drover.core.DroverException;
import dev.drover.core.Kind;
import dev.drover.core.Ticker;
import dev.drover.edge.EdgeConnections;
import dev.drover.edge.watch.EdgeCacheWriter;
import dev.drover.edge.watch.ValueInterner;
import dev.drover.hub.HubConnection;
import dev.drover.hub.InstalledDialects;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.config.CredentialCommand;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.http.KubeClientFactory;
import dev.drover.state.CopyIndex;
import dev.drover.state.EdgeStateIndex;
import dev.drover.state.HubCache;
import dev.drover.state.HubQueries;
import dev.drover.state.JobRunIndex;
import dev.drover.state.RestoreGuard;
import dev.drover.state.WriteFreeze;
import io.fabric8.kubernetes.client.Config;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Holds the connections, caches and sinks behind the kamelets of users' routes. It watches and dials only what they
 * ask for. Camel calls it as it creates the routes, and a timer calls {@link #reconcileWatches}; it is thread-safe.
 */
public final class KameletRuntime implements AutoCloseable {
    private final HubQueries hubCache;
    private final Ticker ticker;
    private final KubeClientFactory clients;
    private final HubConnection hub;
    private final EdgeConnections connections;
    private final EdgeSink edgeSink;
    private final StatusSink statusSink;
    private final List<EdgeWatchSupervisor> edgeWatches = new CopyOnWriteArrayList<>();

    /** Null beside a pipeline, which watches the hub already, and closes the clients. */
    private final @Nullable HubWatchSupervisor hubWatches;

    private KameletRuntime(
            HubQueries hubCache,
            Function<String, Optional<String>> freezeReason,
            Ticker ticker,
            HubConnection hub,
            KubeClientFactory clients,
            Map<String, CredentialCommand> commands,
            @Nullable HubWatchSupervisor hubWatches) {
        this.hubCache = hubCache;
        this.ticker = ticker;
        this.hub = hub;
        this.clients = clients;
        this.hubWatches = hubWatches;
        this.connections = new EdgeConnections(clients, commands, ticker);
        this.edgeSink = new EdgeSink(hub, connections, freezeReason);
        this.statusSink = new StatusSink(hub.server(), hubCache.dialects());
    }

    /** Shares a pipeline's hub cache and clients, so the sinks write only while that pipeline leads. */
    public static KameletRuntime besidePipeline(
            HubQueries hubCache,
            WriteFreeze freeze,
            Ticker ticker,
            HubConnection hub,
            KubeClientFactory clients,
            Map<String, CredentialCommand> commands) {
        return new KameletRuntime(hubCache, freeze::reason, ticker, hub, clients, commands, null);
    }

    /** Fails if the hub does not answer now, since the kubeconfig may be wrong. Later outages are waited out. */
    public static KameletRuntime standalone(
            Config config, Optional<String> hubId, Map<String, CredentialCommand> commands) {
        KubeClientFactory clients = new KubeClientFactory();
        try {
            KubeClient server = clients.connect(config);
            String identity = server.clusterUid(Duration.ofSeconds(10)).join();
            HubConnection hub = new HubConnection(server, identity, () -> {});
            HubCache hubCache = new HubCache(hubId.orElse(hub.identity()), InstalledDialects.read(server));
            Ticker ticker = System::nanoTime;
            HubWatchSupervisor watches = new HubWatchSupervisor(hubCache, ticker, hub);
            return new KameletRuntime(hubCache, edge -> Optional.empty(), ticker, hub, clients, commands, watches);
        } catch (CompletionException | DroverException e) {
            clients.close();
            throw new DroverException("cannot use the hub at " + config.getMasterUrl() + " ("
                    + ClientExceptions.describe(e) + "); check drover.kubeconfig");
        }
    }

    /** Returns a cache that has, or will have, the hub's objects of these kinds. */
    public HubQueries watchHub(KindFilter kinds) {
        Optional.ofNullable(hubWatches).ifPresent(watches -> watches.include(kinds));
        return hubCache;
    }

    /** Returns a cache that has, or will have, the objects that decide placement, such as policies and edges. */
    public HubQueries watchControlKinds() {
        return watchHub(KindFilter.of(hubCache.dialects().controlKinds()));
    }

    /** Watches an owner's objects of these kinds on every edge; without an owner, the hub's copies. */
    public EdgeSourceCache watchEdges(@Nullable RouteOwnerId owner, KindFilter kinds) {
        if (kinds.names().isEmpty()) {
            throw new DroverException("edge-source needs the parameter kinds, unless it follows Drover's own copies"
                    + " inside `drover run`; each kind costs a watch on every edge");
        }
        // This cache stays empty. Its id selects the objects that the edge watches see.
        HubCache ownerCache = new HubCache(owner == null ? hubCache.id() : owner.id(), hubCache.dialects());
        CopyIndex copies = new CopyIndex();
        EdgeStateIndex edgeStates = new EdgeStateIndex(ticker);
        RestoreGuard guard = new RestoreGuard(ownerCache);
        EdgeCacheWriter cache =
                new EdgeCacheWriter(ownerCache.id(), copies, edgeStates, new JobRunIndex(), guard, new ValueInterner());
        watchHub(KindFilter.of(List.of(Kind.EDGE)));
        edgeWatches.add(new EdgeWatchSupervisor(hub, hubCache, connections, cache, kinds, ticker));
        ExpectedCopies expected = owner == null
                ? ExpectedCopies.selected(hubCache, () -> watchSelectionInputs(kinds))
                : edgeSink.trackSentCopies(owner, kinds, edgeStates);
        return new EdgeSourceCache(copies, edgeStates, expected);
    }

    /** Watches what it takes to tell which policies select the hub's objects of these kinds. */
    private void watchSelectionInputs(KindFilter kinds) {
        watchControlKinds();
        watchHub(KindFilter.of(List.of(Kind.NAMESPACE)));
        watchHub(kinds);
    }

    public EdgeSink edgeSink() {
        return edgeSink;
    }

    public StatusSink statusSink() {
        return statusSink;
    }

    /**
     * Starts and repairs the watches, and probes their servers, since a watch does not notice a frozen one. To be
     * called every few seconds. It does not wait, and starts no requests while the previous ones are under way.
     */
    public void reconcileWatches() {
        Optional.ofNullable(hubWatches).ifPresent(HubWatchSupervisor::reconcile);
        edgeWatches.forEach(EdgeWatchSupervisor::reconcile);
    }

    @Override
    public void close() {
        Optional.ofNullable(hubWatches).ifPresent(HubWatchSupervisor::close);
        edgeWatches.forEach(EdgeWatchSupervisor::close);
        if (hubWatches != null) {
            clients.close();
        }
    }
}
