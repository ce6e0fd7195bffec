package dev.drover.app;

import dev.drover.camel.KameletRuntimeService;
import dev.drover.core.TransportType;
import dev.drover.edge.CachedHubFacts;
import dev.drover.edge.EdgeConnections;
import dev.drover.hub.HubConnection;
import dev.drover.hub.HubLedger;
import dev.drover.hub.InstalledDialects;
import dev.drover.kamelet.KameletRuntime;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.http.KubeClientFactory;
import dev.drover.preview.FleetSnapshotLoader;
import dev.drover.preview.PlanResult;
import dev.drover.push.PushPodReader;
import dev.drover.push.PushWriter;
import dev.drover.safety.rules.DeletionBrake;
import dev.drover.settings.Settings;
import dev.drover.spi.DialectSet;
import dev.drover.state.Store;
import dev.drover.status.HubStatusWriter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.camel.CamelContext;

/**
 * The pipeline for a command that only looks. Its clients refuse to write, its time stands still, and it needs neither
 * the Lease nor a running Drover.
 */
public final class PreviewApplication implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final KubeClientFactory clients = KubeClientFactory.readOnly();
    private final Settings settings;
    private final List<UserRouteReader.Source> userRoutes;
    private final HubConnection hub;
    private final Store store;
    private final EdgeConnections connections;
    private final FleetSnapshotLoader loader;

    public PreviewApplication(KubeClient server, Settings settings, List<UserRouteReader.Source> userRoutes) {
        this.settings = settings;
        this.userRoutes = userRoutes;
        this.hub = new HubConnection(
                clients.connect(server), server.identity(PATIENCE).join(), () -> {});
        Store.Caution caution = new Store.Caution(
                settings.isObserving(), new DeletionBrake.Limits(settings.brakeObjects(), settings.brakeEdges()));
        long now = System.nanoTime();
        String hubId = settings.hubId().orElse(hub.identity());
        DialectSet dialects = InstalledDialects.read(
                hub.server(), HubLedger.open(hub, hubId).join().current());
        this.store = new Store(hubId, caution, dialects, () -> now);
        this.connections = new EdgeConnections(
                store.hubCache(),
                store.placements(),
                store.copies(),
                store.edgeStates(),
                store.jobRuns(),
                store.edgeLocalCache(),
                store.restoreGuard(),
                store.writeFreeze(),
                store.ticker(),
                new CachedHubFacts(hub, store.placements()),
                clients,
                settings.credentialCommands(),
                settings.unreachableAfter());
        this.loader = new FleetSnapshotLoader(
                store.hubCache(),
                store.placements(),
                store.copies(),
                store.edgeStates(),
                store.jobRuns(),
                store.restoreGuard(),
                store.brakeState(),
                store.reports(),
                store.verdicts(),
                store.brakeGate(),
                store.confirmationGate(),
                store.plannerInputs(),
                store.deliveryRecorder(),
                hub,
                connections,
                Map.of(TransportType.PULL, PullWiring.snapshotReader(store, hub, settings.unreachableAfter())));
    }

    public FleetSnapshotLoader reading() {
        return loader;
    }

    /** Reads the fleet. It is called once. */
    public PlanResult forecast() {
        return loader.forecast((reader, ledger) -> new CamelPreviewSteps(
                new BeanRegistrar(
                        store,
                        reader,
                        new HubStatusWriter(hub.server(), store.hubCache(), ledger),
                        ledger,
                        new PushWriter(store.hubCache(), store.edgeStates(), store.restoreGuard(), connections),
                        new PushPodReader(store.edgeStates(), connections)),
                settings,
                userRoutes,
                this::connect));
    }

    /** A transform reads the clusters as it does under {@code run}. */
    private void connect(CamelContext context) {
        context.getRegistry().bind("hubClient", hub.server().client());
        KameletRuntimeService.install(
                context,
                KameletRuntime.besidePipeline(
                        store.hubCache(),
                        store.writeFreeze(),
                        store.ticker(),
                        hub,
                        clients,
                        settings.credentialCommands()));
    }

    @Override
    public void close() {
        connections.close();
        clients.close();
    }
}
