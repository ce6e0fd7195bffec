package dev.drover.app;

import dev.drover.camel.KameletRuntimeService;
import dev.drover.camel.queue.QueueConsumer;
import dev.drover.core.TransportType;
import dev.drover.delivery.EdgeReaders;
import dev.drover.delivery.EdgeTransport;
import dev.drover.delivery.TransportBean;
import dev.drover.edge.CachedHubFacts;
import dev.drover.edge.EdgeReconcilers;
import dev.drover.edge.HubFacts;
import dev.drover.gateway.access.HubAccess;
import dev.drover.gateway.api.AgentSessions;
import dev.drover.gateway.server.GatewayServer;
import dev.drover.hub.DialectChangeDetector;
import dev.drover.hub.HubConnection;
import dev.drover.hub.HubLedger;
import dev.drover.hub.HubNamespaceBean;
import dev.drover.hub.HubWatches;
import dev.drover.hub.InstalledDialects;
import dev.drover.hub.LiveHubReader;
import dev.drover.kamelet.KameletRuntime;
import dev.drover.kube.http.KubeClientFactory;
import dev.drover.monitor.FleetQueryService;
import dev.drover.monitor.rules.FleetQueries;
import dev.drover.monitor.rules.PageState;
import dev.drover.pull.cache.MailboxCache;
import dev.drover.pull.cache.MailboxWatches;
import dev.drover.pull.hub.MailboxWatchBean;
import dev.drover.push.PushPodReader;
import dev.drover.push.PushTransport;
import dev.drover.render.RenderBean;
import dev.drover.settings.Settings;
import dev.drover.spi.DialectSet;
import dev.drover.status.HubStatusWriter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.camel.CamelContext;
import org.apache.camel.component.kubernetes.secrets.KubernetesSecretsComponent;
import org.apache.camel.main.BaseMainSupport;
import org.apache.camel.main.Main;
import org.apache.camel.main.MainListenerSupport;
import org.apache.camel.spi.Registry;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the hub's routes on camel-main for one term as leader, which is the work of {@code drover run}. */
public final class HubApplication implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HubApplication.class);

    private final Main main = new Main();
    private final HubWiring wiring;
    private final HubConnection hub;
    private final HubWatches watches;
    private final EdgeReconcilers edges;

    private final MailboxWatches mailboxWatches;
    private final PullWiring pull;
    private final GatewayWiring gateway;
    private final Map<TransportType, EdgeTransport> transports;
    private final EdgeReaders readers;
    private final KameletRuntime runtime;
    private final FleetQueries queries;
    private Optional<GatewayServer> gatewayServer = Optional.empty();

    private HubApplication(HubWiring wiring, HubConnection hub, KubeClientFactory clients, Settings settings) {
        this.wiring = wiring;
        this.hub = hub;
        this.watches = new HubWatches(wiring.hubCache, wiring.ticker, hub, kind -> true);
        HubFacts hubFacts = new CachedHubFacts(hub, wiring.placements);
        MailboxCache mailboxes = new MailboxCache(
                wiring.ticker, edge -> !wiring.edgeStates.get(edge).isOpen());
        this.mailboxWatches = MailboxWatches.ofAll(hub.server(), wiring.hubCache, wiring.ticker, mailboxes);
        this.pull = PullWiring.of(wiring, hubFacts, mailboxes, mailboxWatches, settings.unreachableAfter());
        this.gateway = GatewayWiring.of(wiring, hubFacts, settings.unreachableAfter());
        this.edges = wiring.newEdgeReconcilers(
                hubFacts, clients, settings.credentialCommands(), settings.unreachableAfter());
        this.transports = Map.of(
                TransportType.PUSH,
                new PushTransport(edges, wiring.edgeStates, new PushPodReader(wiring.edgeStates, edges)),
                TransportType.PULL,
                pull.reports().transport(),
                TransportType.GATEWAY,
                gateway.transport());
        this.readers = EdgeReaders.through(transports, wiring.hubCache);
        this.runtime = KameletRuntime.besidePipeline(
                wiring.hubCache, wiring.writeFreeze, wiring.ticker, hub, clients, settings.credentialCommands());
        this.queries = new FleetQueryService(wiring.reports, wiring.previousPolicies, wiring.history);
    }

    /** Starts the routes. No route does anything until all of them, the user's included, have started. */
    public static HubApplication start(
            HubConnection hub,
            KubeClientFactory clients,
            Settings settings,
            List<UserRouteReader.Source> userRoutes,
            MeterRegistry meters) {
        return build(hub, clients, settings, userRoutes, meters, true);
    }

    /** Fails as {@link #start} would on a broken route of the user's, but runs no route and writes nothing. */
    public static void check(
            HubConnection hub,
            KubeClientFactory clients,
            Settings settings,
            List<UserRouteReader.Source> userRoutes,
            MeterRegistry meters) {
        build(hub, clients, settings, userRoutes, meters, false).close();
    }

    private static HubApplication build(
            HubConnection hub,
            KubeClientFactory clients,
            Settings settings,
            List<UserRouteReader.Source> userRoutes,
            MeterRegistry meters,
            boolean shouldRun) {

        String hubId = settings.hubId().orElse(hub.identity());
        HubLedger ledger = HubLedger.open(hub, hubId).join();
        DialectSet dialects = InstalledDialects.read(hub.server(), ledger.current());
        if (shouldRun) {
            InstalledDialects.recordInLedger(ledger, dialects.names()).join();
            dialects.names().forEach(name -> LOG.info("Serving the dialect {}", name));
        }
        HubWiring wiring = new HubWiring(hubId, HubWiring.SafetySettings.of(settings), dialects, System::nanoTime);
        HubApplication application = new HubApplication(wiring, hub, clients, settings);
        ClusterAccess clusters = new ClusterAccess(
                new LiveHubReader(hub, wiring.hubCache),
                new HubStatusWriter(hub.server(), wiring.hubCache, ledger),
                ledger,
                wiring.newPushWriter(application.edges),
                TransportBean.podReader(application.transports, wiring.hubCache));
        application.main.setInitialProperties(settings.all());
        application.main.configure().withAutoStartup(shouldRun);
        application.main.addMainListener(new MainListenerSupport() {
            @Override
            public void beforeInitialize(BaseMainSupport support) {
                wiring.install(support.getCamelContext(), clusters, meters, settings.unreachableAfter());
                application.connect(support.getCamelContext(), ledger);
            }

            @Override
            public void afterConfigure(BaseMainSupport support) {
                RouteLoader.load(support.getCamelContext(), wiring.hubCache.dialects(), userRoutes);
            }
        });
        try {
            application.main.start();
        } catch (RuntimeException | StackOverflowError e) {
            RuntimeException fault = RouteLoader.attributeToFile(e, application.main.getCamelContext(), userRoutes);
            application.close();
            throw fault;
        }
        if (shouldRun
                && !userRoutes.isEmpty()
                && !application
                        .main
                        .lookup("render", RenderBean.class)
                        .hasTransform(application.main.getCamelContext())) {
            LOG.warn("None of the routes from --routes consumes direct:drover-transform, so copies go unchanged");
        }
        return application;
    }

    private void connect(CamelContext context, HubLedger ledger) {
        KubernetesSecretsComponent secrets = new KubernetesSecretsComponent();
        secrets.setKubernetesClient(hub.server().fabric8Client());
        context.addComponent("kubernetes-secrets", secrets);
        Registry beans = context.getRegistry();
        // Camel gives this client to any Kubernetes endpoint in a user's route, which then builds no client of its own.
        beans.bind("hubClient", hub.server().fabric8Client());
        beans.bind("hub", watches);
        beans.bind("hubNamespaces", new HubNamespaceBean(wiring.hubCache, hub.server()));

        beans.bind("installedDialects", new DialectChangeDetector(wiring.hubCache, hub, ledger));
        KameletRuntimeService.install(context, runtime);
        wiring.installEdgeBeans(beans, edges);

        beans.bind(
                "transports",
                new TransportBean(
                        transports,
                        wiring.hubCache,
                        wiring.copies,
                        wiring.edgeStates,
                        wiring.jobRuns,
                        wiring.restoreGuard));
        beans.bind("mailboxWatches", new MailboxWatchBean(wiring.hubCache, hub, mailboxWatches));
        pull.install(context, (edge, write) -> hub.server().send(write.request(edge)));
        gateway.install(context);
        CollectWiring.install(context, wiring, hub, readers);
    }

    /** Takes the connections of the gateway's agents, until this application is closed. */
    public void serveAgents(GatewayServer server) {
        gatewayServer = Optional.of(server);
        server.beginTerm(wiring.hubCache, HubAccess.of(hub), sessions(), readers);
    }

    public AgentSessions sessions() {
        return gateway.transport();
    }

    /** Why Drover cannot do its work now, if it cannot. */
    public Optional<String> whyNotReady() {
        if (hub.reachedSince().isEmpty()) {
            return Optional.of("the hub does not answer");
        }
        return wiring.hubCache.hasSynced()
                ? Optional.empty()
                : Optional.of("the hub's policies and objects are not all listed");
    }

    /** What the fleet page can show. Before the first discovery, the hub counts as starting and not as lost. */
    public PageState pageState() {
        if (wiring.hubCache.discovery().resources().isEmpty()) {
            return PageState.STARTING;
        }
        if (hub.reachedSince().isEmpty()) {
            return new PageState(PageState.Phase.HUB_LOST, "", Optional.of(queries));
        }
        PageState.Phase phase = wiring.hubCache.hasSynced() ? PageState.Phase.LIVE : PageState.Phase.STARTING;
        return new PageState(phase, "", Optional.of(queries));
    }

    public CamelContext camelContext() {
        return main.getCamelContext();
    }

    /** Drops the queued keys, since a start lists everything again. Requests in flight get a moment to end. */
    @Override
    public void close() {
        watches.close();
        mailboxWatches.close();
        stop(main, () -> {
            gatewayServer.ifPresent(GatewayServer::endTerm);
            edges.close();
        });
    }

    /** Stops the queues, then closes the connections, and only then waits for the exchanges in flight. */
    static void stop(Main main, Runnable disconnect) {
        Optional.ofNullable(main.getCamelContext())
                .ifPresent(context -> context.getRoutes().forEach(route -> {
                    if (route.getConsumer() instanceof QueueConsumer consumer) {
                        consumer.stop();
                    }
                }));
        disconnect.run();
        main.stop();
    }
}
