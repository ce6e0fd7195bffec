package dev.drover.app;

import dev.drover.camel.KameletRuntimeService;
import dev.drover.core.HubObject;
import dev.drover.core.ObjectKey;
import dev.drover.core.TransportType;
import dev.drover.delivery.EdgeReaders;
import dev.drover.delivery.PodReader;
import dev.drover.edge.CachedHubFacts;
import dev.drover.edge.EdgeReconcilers;
import dev.drover.edge.HubFacts;
import dev.drover.gateway.api.GatewaySnapshots;
import dev.drover.gateway.client.GatewayEdgeInspector;
import dev.drover.hub.HubConnection;
import dev.drover.hub.HubLedger;
import dev.drover.hub.HubSnapshotReader;
import dev.drover.hub.InstalledDialects;
import dev.drover.hub.LiveHubReader;
import dev.drover.kamelet.KameletRuntime;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.http.KubeClientFactory;
import dev.drover.placement.CachedSchedulingContext;
import dev.drover.preview.AgentSnapshotReader;
import dev.drover.preview.CopyPlan;
import dev.drover.preview.DryRunApplier;
import dev.drover.preview.FleetSnapshotLoader;
import dev.drover.preview.HubOverlayReader;
import dev.drover.preview.PlanResult;
import dev.drover.preview.PlanResultBuilder;
import dev.drover.preview.PlanSimulator;
import dev.drover.preview.PreviewSteps;
import dev.drover.preview.UnselectedInput;
import dev.drover.preview.UnsentObjects;
import dev.drover.preview.explain.PlacementExplainer;
import dev.drover.preview.explain.PlacementExplanation;
import dev.drover.push.EdgeSnapshotReader;
import dev.drover.push.PushPodReader;
import dev.drover.settings.Settings;
import dev.drover.spi.DialectSet;
import dev.drover.spi.Policy;
import dev.drover.spi.SchedulingContext;
import dev.drover.status.HubStatusWriter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.camel.CamelContext;

/**
 * Assembles the read-only pipeline behind {@code drover plan}, {@code explain} and {@code status --edge}. Its clients
 * refuse to write, its time stands still, and it needs neither the Lease nor a running Drover. The command's thread
 * calls it.
 */
public final class PreviewApplication implements AutoCloseable {
    private static final Duration HUB_TIMEOUT = Duration.ofSeconds(10);

    private final KubeClientFactory clients = KubeClientFactory.readOnly();
    private final Settings settings;
    private final List<UserRouteReader.Source> userRoutes;
    private final HubConnection hub;
    private final HubWiring wiring;
    private final EdgeReconcilers connections;
    private final Map<TransportType, AgentSnapshotReader> agents;
    private final GatewayEdgeInspector inspector;
    private final HubOverlayReader hubReader;

    public PreviewApplication(
            KubeClient server,
            Settings settings,
            List<UserRouteReader.Source> userRoutes,
            GatewaySnapshots gateway,
            EdgeReaders gatewayEdges) {
        this.settings = settings;
        this.userRoutes = userRoutes;
        this.hub = new HubConnection(
                clients.connect(server), server.clusterUid(HUB_TIMEOUT).join(), () -> {});

        long now = System.nanoTime();
        String hubId = settings.hubId().orElse(hub.identity());
        DialectSet dialects = InstalledDialects.read(
                hub.server(), HubLedger.open(hub, hubId).join().current());
        this.wiring = new HubWiring(hubId, HubWiring.SafetySettings.of(settings), dialects, () -> now);
        HubFacts hubFacts = new CachedHubFacts(hub, wiring.placements);
        this.connections = wiring.newEdgeReconcilers(
                hubFacts, clients, settings.credentialCommands(), settings.unreachableAfter());
        this.agents = Map.of(
                TransportType.PULL,
                PullWiring.snapshotReader(wiring, hub, settings.unreachableAfter()),
                TransportType.GATEWAY,
                GatewayWiring.of(wiring, hubFacts, settings.unreachableAfter()).snapshotReader(gateway));
        this.inspector = new GatewayEdgeInspector(wiring.hubCache, wiring.edgeStates, gatewayEdges);
        this.hubReader = new HubOverlayReader(hub.server());
    }

    public HubOverlayReader hubReader() {
        return hubReader;
    }

    /** Reads the fleet, and works out what Drover would change. It may be called only once. */
    public PlanResult plan() {
        HubSnapshotReader snapshot = new HubSnapshotReader(wiring.hubCache, wiring.restoreGuard, hub);
        Map<String, EdgeSnapshotReader> pushEdges =
                new FleetSnapshotLoader(wiring.hubCache, hubReader, snapshot, this::edgeReader, agents).load();
        wiring.newContentBean(new LiveHubReader(hub, wiring.hubCache)).readAllLacking();
        HubLedger ledger = snapshot.ledger();
        ClusterAccess clusters = new ClusterAccess(
                hubReader.over(new LiveHubReader(hub, wiring.hubCache)),
                new HubStatusWriter(hub.server(), wiring.hubCache, ledger),
                ledger,
                wiring.newPushWriter(connections),
                new PushPodReader(wiring.edgeStates, connections));
        DryRunApplier applier = new DryRunApplier(
                wiring.hubCache,
                wiring.copies,
                wiring.edgeStates,
                wiring.plannerInputs,
                wiring.deliveryRecorder,
                pushEdges,
                agents,
                inspector);
        try (PreviewSteps steps = new CamelPreviewSteps(wiring, clusters, settings, userRoutes, this::connect)) {
            PlanSimulator simulator = new PlanSimulator(
                    wiring.hubCache,
                    wiring.placements,
                    wiring.copies,
                    wiring.edgeStates,
                    wiring.reports,
                    wiring.verdicts,
                    steps,
                    applier);
            return new PlanResultBuilder(wiring.hubCache, wiring.placements, wiring.edgeStates, hubReader)
                    .build(simulator.run(), ledger, inspector.failures());
        }
    }

    private EdgeSnapshotReader edgeReader(String edge) {
        return new EdgeSnapshotReader(wiring.hubCache, wiring.edgeStates, wiring.restoreGuard, connections, edge);
    }

    /** After {@link #plan}: what the policies' rules match and Drover never sends, in lines of text. */
    public List<String> unsentObjects() {
        return new UnsentObjects(wiring.hubCache, wiring.placements, hubReader).describe();
    }

    /** Which of the input's objects no policy selects, in lines of text. The plan must be that of every edge. */
    public List<String> unselectedInput(PlanResult plan) {
        return new UnselectedInput(wiring.hubCache, wiring.placements, hubReader).describe(plan);
    }

    /** Tells where an object goes, by the edges that the policies chose for the plan. */
    public PlacementExplanation explain(ObjectKey key, PlanResult plan) {
        Optional<HubObject> object = wiring.hubCache.get(key).or(() -> hubReader.find(key));
        return new PlacementExplainer(
                        wiring.hubCache, wiring.placements, wiring.edgeStates, this::schedulingContext, key, object)
                .explain(withPodDiagnoses(plan.copiesOf(key)));
    }

    private SchedulingContext schedulingContext(Policy policy, Set<String> chosen) {
        return new CachedSchedulingContext(
                wiring.placements, wiring.copies, wiring.edgeStates, wiring.jobRuns, policy, wiring.hubCache, chosen);
    }

    public List<CopyPlan> withPodDiagnoses(List<CopyPlan> plans) {
        PodReader direct = new PushPodReader(wiring.edgeStates, connections);
        return PlanResultBuilder.withPodDiagnoses(plans, key -> {
            AgentSnapshotReader agent = agents.get(wiring.hubCache.transport(key.edge()));
            return (agent == null ? direct : agent.pods()).diagnose(key);
        });
    }

    /** A transform reads the clusters as it does under {@code run}. */
    private void connect(CamelContext context) {
        context.getRegistry().bind("hubClient", hub.server().fabric8Client());
        KameletRuntimeService.install(
                context,
                KameletRuntime.besidePipeline(
                        wiring.hubCache,
                        wiring.writeFreeze,
                        wiring.ticker,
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
