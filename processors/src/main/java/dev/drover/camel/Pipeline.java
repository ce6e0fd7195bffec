package dev.drover.camel;

import dev.drover.edge.EdgeNamespaces;
import dev.drover.edge.HubSponsor;
import dev.drover.edge.Links;
import dev.drover.edge.PushPodReader;
import dev.drover.edge.PushWriter;
import dev.drover.edge.Sponsor;
import dev.drover.guest.Guest;
import dev.drover.hub.DialectWatch;
import dev.drover.hub.FreshReads;
import dev.drover.hub.Hub;
import dev.drover.hub.HubLedger;
import dev.drover.hub.HubNamespaces;
import dev.drover.hub.HubStatusWriter;
import dev.drover.hub.HubWatches;
import dev.drover.hub.InstalledDialects;
import dev.drover.kube.Clients;
import dev.drover.mailbox.MailboxWatches;
import dev.drover.mailbox.Mailboxes;
import dev.drover.mailbox.Mailroom;
import dev.drover.model.Dialects;
import dev.drover.model.Lookout;
import dev.drover.model.Outlook;
import dev.drover.plan.Brake;
import dev.drover.store.Store;
import dev.drover.store.Surveyor;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Optional;
import org.apache.camel.CamelContext;
import org.apache.camel.component.kubernetes.secrets.KubernetesSecretsComponent;
import org.apache.camel.main.BaseMainSupport;
import org.apache.camel.main.Main;
import org.apache.camel.main.MainListenerSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The routes, running on camel-main against one hub. */
public final class Pipeline implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Pipeline.class);

    private final Main main = new Main();
    private final Store store;
    private final Hub hub;
    private final HubWatches watches;
    private final Links links;
    private final Mailboxes mailboxes;
    private final MailboxWatches mailboxWatches;
    private final Mailroom mailroom;
    private final Guest guest;
    private final Lookout lookout;

    private Pipeline(Store store, Hub hub, Clients clients, Settings settings) {
        this.store = store;
        this.hub = hub;
        this.watches = new HubWatches(store, hub, kind -> true);
        Sponsor sponsor = new HubSponsor(hub, store.demand());
        this.mailboxes =
                new Mailboxes(store.ticker(), edge -> !store.edges().get(edge).isOpen());
        this.mailboxWatches = MailboxWatches.ofAll(hub.server(), store, mailboxes);
        this.mailroom = new Mailroom(store, sponsor, mailboxes, mailboxWatches, settings.unreachableAfter());
        this.links = new Links(store, sponsor, clients, settings.credentialCommands(), settings.unreachableAfter());
        this.guest = Guest.beside(store, hub, clients, settings.credentialCommands());
        this.lookout = new Surveyor(store);
    }

    /** No route does anything until all of them, the user's too, have started. */
    public static Pipeline start(
            Hub hub, Clients clients, Settings settings, List<UserRoutes.Source> userRoutes, MeterRegistry meters) {
        return build(hub, clients, settings, userRoutes, meters, true);
    }

    /** Fails as {@link #start} would on a broken route of the user's, but runs no route and writes nothing. */
    public static void check(
            Hub hub, Clients clients, Settings settings, List<UserRoutes.Source> userRoutes, MeterRegistry meters) {
        build(hub, clients, settings, userRoutes, meters, false).close();
    }

    private static Pipeline build(
            Hub hub,
            Clients clients,
            Settings settings,
            List<UserRoutes.Source> userRoutes,
            MeterRegistry meters,
            boolean shouldRun) {
        Store.Caution caution = new Store.Caution(
                settings.isObserving(), new Brake.Limits(settings.brakeObjects(), settings.brakeEdges()));
        String hubId = settings.hubId().orElse(hub.identity());
        HubLedger ledger = HubLedger.open(hub, hubId).join();
        Dialects dialects = InstalledDialects.read(hub.server(), ledger.current());
        if (shouldRun) {
            InstalledDialects.note(ledger, dialects.names()).join();
            dialects.names().forEach(name -> LOG.info("Serving the dialect {}", name));
        }
        Store store = new Store(hubId, caution, dialects, System::nanoTime);
        Pipeline pipeline = new Pipeline(store, hub, clients, settings);
        Engine engine = new Engine(
                store,
                new FreshReads(hub, store.hub()),
                new HubStatusWriter(hub.server(), store.hub(), ledger),
                ledger,
                new PushWriter(store, pipeline.links),
                pipeline.mailroom.pods(new PushPodReader(store, pipeline.links)));
        pipeline.main.setInitialProperties(settings.all());
        pipeline.main.configure().withAutoStartup(shouldRun);
        pipeline.main.addMainListener(new MainListenerSupport() {
            @Override
            public void beforeInitialize(BaseMainSupport support) {
                engine.install(support.getCamelContext(), meters, settings.unreachableAfter());
                pipeline.connect(support.getCamelContext(), ledger);
            }

            @Override
            public void afterConfigure(BaseMainSupport support) {
                ExtraRoutes.load(support.getCamelContext(), store.hub().dialects(), userRoutes);
            }
        });
        try {
            pipeline.main.start();
        } catch (RuntimeException | StackOverflowError e) {
            RuntimeException fault = ExtraRoutes.blame(e, pipeline.main.getCamelContext(), userRoutes);
            pipeline.close();
            throw fault;
        }
        if (shouldRun
                && !userRoutes.isEmpty()
                && !pipeline.main.lookup("render", RenderBean.class).hasTransform(pipeline.main.getCamelContext())) {
            LOG.warn("None of the routes from --routes consumes direct:drover-transform, so copies go unchanged");
        }
        return pipeline;
    }

    private void connect(CamelContext context, HubLedger ledger) {
        KubernetesSecretsComponent secrets = new KubernetesSecretsComponent();
        secrets.setKubernetesClient(hub.server().client());
        context.addComponent("kubernetes-secrets", secrets);
        // Any other Kubernetes endpoint in a user's route is wired to this, and does not build a client of its own.
        context.getRegistry().bind("hubClient", hub.server().client());
        context.getRegistry().bind("hub", watches);
        context.getRegistry().bind("hubNamespaces", new HubNamespaces(store.hub(), hub.server()));
        context.getRegistry().bind("edgeNamespaces", new EdgeNamespaces(store, links));
        context.getRegistry().bind("installed", new DialectWatch(store.hub(), hub, ledger));
        GuestService.install(context, guest);
        context.getRegistry().bind("edges", new EdgeBean(store, links));
        context.getRegistry().bind("pull", new PullBean(store, hub, links, mailroom, mailboxWatches));
        MailboxBean.install(context, store, mailroom, mailboxes, hub.server()::send);
    }

    /** Why Drover cannot do its work now, if it cannot. */
    public Optional<String> obstacle() {
        if (hub.reachedSince().isEmpty()) {
            return Optional.of("the hub does not answer");
        }
        return store.hub().isSettled()
                ? Optional.empty()
                : Optional.of("the hub's policies and objects are not all listed");
    }

    /** What the fleet page can show. Before its first discovery the hub has yet to be reached, and is not lost. */
    public Outlook outlook() {
        if (store.hub().catalog().resources().isEmpty()) {
            return Outlook.STARTING;
        }
        if (hub.reachedSince().isEmpty()) {
            return new Outlook(Outlook.Standing.HUB_LOST, "", Optional.of(lookout));
        }
        Outlook.Standing standing = store.hub().isSettled() ? Outlook.Standing.LIVE : Outlook.Standing.STARTING;
        return new Outlook(standing, "", Optional.of(lookout));
    }

    /** Queued keys are dropped, and requests under way get a moment to end: a start works it all out again. */
    @Override
    public void close() {
        watches.close();
        mailboxWatches.close();
        stop(main, links::close);
    }

    /** The connections end once no exchange can start, and before the routes wait for those under way. */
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
