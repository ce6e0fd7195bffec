package dev.drover.kamelet;

import dev.drover.core.DroverException;
import dev.drover.core.Kind;
import dev.drover.hub.HubConnection;
import dev.drover.hub.InstalledDialects;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.config.CredentialCommand;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.http.KubeClientFactory;
import dev.drover.safety.rules.DeletionBrake;
import dev.drover.spi.DialectSet;
import dev.drover.state.Store;
import io.fabric8.kubernetes.client.Config;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** A fleet as users' routes reach it. It watches and dials only what they ask for. */
public final class KameletRuntime implements AutoCloseable {
    /** A store that will have what the edges show, and what they are meant to hold. */
    public record EdgeView(Store store, ExpectedCopies expected) {}

    private final Store store;
    private final KameletEdgeConnections connections;
    private final EdgeSink edgeSink;
    private final StatusSink statusSink;
    private final List<WatchSupervisor> lookouts = new CopyOnWriteArrayList<>();

    /** Null beside a pipeline, which follows the hub already, and closes the clients. */
    private final @Nullable HubWatchSupervisor hubLookout;

    private final KubeClientFactory clients;

    private KameletRuntime(
            Store store,
            HubConnection hub,
            KubeClientFactory clients,
            Map<String, CredentialCommand> commands,
            @Nullable HubWatchSupervisor own) {
        this.store = store;
        this.clients = clients;
        this.hubLookout = own;
        this.connections = new KameletEdgeConnections(hub, clients, commands, store.ticker());
        this.edgeSink = new EdgeSink(hub, connections, store.writeFreeze()::reason);
        this.statusSink = new StatusSink(hub.server(), store.hubCache().dialects());
        Optional.ofNullable(own).ifPresent(lookouts::add);
    }

    /** Shares a pipeline's store and clients, so it writes only while that leads. */
    public static KameletRuntime beside(
            Store store, HubConnection hub, KubeClientFactory clients, Map<String, CredentialCommand> commands) {
        return new KameletRuntime(store, hub, clients, commands, null);
    }

    /** Fails if the hub does not answer now, since the kubeconfig may be wrong. Later outages are waited out. */
    public static KameletRuntime alone(Config config, Optional<String> hubId, Map<String, CredentialCommand> commands) {
        KubeClientFactory clients = new KubeClientFactory();
        try {
            KubeClient server = clients.connect(config);
            HubConnection hub = new HubConnection(
                    server, server.identity(Duration.ofSeconds(10)).join(), () -> {});
            Store store = emptyStore(hubId.orElse(hub.identity()), InstalledDialects.read(server));
            return new KameletRuntime(
                    store, hub, clients, commands, new HubWatchSupervisor(store.hubCache(), store.ticker(), hub));
        } catch (CompletionException | DroverException e) {
            clients.close();
            throw new DroverException("cannot use the hub at " + config.getMasterUrl() + " ("
                    + ClientExceptions.describe(e) + "); check drover.kubeconfig");
        }
    }

    private static Store emptyStore(String ownerId, DialectSet dialects) {
        return new Store(ownerId, new Store.Caution(false, DeletionBrake.Limits.OFF), dialects, System::nanoTime);
    }

    /** A store that has, or will have, the hub's objects of these kinds. */
    public Store hub(KindFilter kinds) {
        Optional.ofNullable(hubLookout).ifPresent(lookout -> lookout.want(kinds));
        return store;
    }

    /** Likewise, of the kinds that say where objects go. */
    public Store steering() {
        return hub(KindFilter.of(store.hubCache().dialects().steeringKinds()));
    }

    /** Follows an owner's objects of these kinds on every edge; without an owner, the hub's copies. */
    public EdgeView edges(Optional<RouteOwnerId> owner, KindFilter kinds) {
        if (kinds.words().isEmpty()) {
            throw new DroverException("edge-source needs the parameter kinds, unless it follows Drover's own copies"
                    + " inside `drover run`; each kind costs a watch on every edge");
        }
        Store copies = emptyStore(
                owner.map(RouteOwnerId::id).orElse(store.hubCache().id()),
                store.hubCache().dialects());
        lookouts.add(new EdgeWatchSupervisor(
                hub(KindFilter.of(List.of(Kind.EDGE))).hubCache(),
                copies.hubCache(),
                copies.copies(),
                copies.edgeStates(),
                copies.jobRuns(),
                copies.restoreGuard(),
                copies.ticker(),
                kinds,
                connections));
        if (owner.isEmpty()) {
            return new EdgeView(copies, new SelectedCopies(() -> selecting(kinds)));
        }
        SentCopies sent = new SentCopies(owner.get(), kinds, copies.edgeStates());
        edgeSink.recordIn(sent);
        return new EdgeView(copies, sent);
    }

    /** A store that will have what it takes to tell which policies select the hub's objects of these kinds. */
    private Store selecting(KindFilter kinds) {
        steering();
        hub(KindFilter.of(List.of(Kind.NAMESPACE)));
        return hub(kinds);
    }

    public EdgeSink edgeSink() {
        return edgeSink;
    }

    public StatusSink statusSink() {
        return statusSink;
    }

    /** Keeps the watches going. To be called every few seconds; it does not wait. */
    public void look() {
        lookouts.forEach(WatchSupervisor::look);
    }

    @Override
    public void close() {
        lookouts.forEach(WatchSupervisor::close);
        if (hubLookout != null) {
            clients.close();
        }
    }
}
