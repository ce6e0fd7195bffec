package dev.drover.camel;

import dev.drover.edge.HubSponsor;
import dev.drover.edge.Links;
import dev.drover.edge.PushPodReader;
import dev.drover.edge.PushWriter;
import dev.drover.forecast.Forecast;
import dev.drover.forecast.MailboxVisit;
import dev.drover.forecast.Reading;
import dev.drover.guest.Guest;
import dev.drover.hub.Hub;
import dev.drover.hub.HubLedger;
import dev.drover.hub.HubStatusWriter;
import dev.drover.hub.InstalledDialects;
import dev.drover.kube.ApiServer;
import dev.drover.kube.Clients;
import dev.drover.model.Dialects;
import dev.drover.plan.Brake;
import dev.drover.store.Store;
import java.time.Duration;
import java.util.List;
import org.apache.camel.CamelContext;

/**
 * The pipeline for a command that only looks. Its clients refuse to write, its time stands still, and it needs neither
 * the Lease nor a running Drover.
 */
public final class DryPipeline implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final Clients clients = Clients.readOnly();
    private final Settings settings;
    private final List<UserRoutes.Source> userRoutes;
    private final Hub hub;
    private final Store store;
    private final Links links;
    private final Reading reading;

    public DryPipeline(ApiServer server, Settings settings, List<UserRoutes.Source> userRoutes) {
        this.settings = settings;
        this.userRoutes = userRoutes;
        this.hub = new Hub(clients.connect(server), server.identity(PATIENCE).join(), () -> {});
        Store.Caution caution = new Store.Caution(
                settings.isObserving(), new Brake.Limits(settings.brakeObjects(), settings.brakeEdges()));
        long now = System.nanoTime();
        String hubId = settings.hubId().orElse(hub.identity());
        Dialects dialects = InstalledDialects.read(
                hub.server(), HubLedger.open(hub, hubId).join().current());
        this.store = new Store(hubId, caution, dialects, () -> now);
        this.links = new Links(
                store,
                new HubSponsor(hub, store.demand()),
                clients,
                settings.credentialCommands(),
                settings.unreachableAfter());
        this.reading = new Reading(store, hub, links, new MailboxVisit(store, hub, settings.unreachableAfter()));
    }

    public Reading reading() {
        return reading;
    }

    /** Reads the fleet. It is called once. */
    public Forecast forecast() {
        return reading.forecast((reader, ledger) -> new DrySteps(
                new Engine(
                        store,
                        reader,
                        new HubStatusWriter(hub.server(), store.hub(), ledger),
                        ledger,
                        new PushWriter(store, links),
                        new PushPodReader(store, links)),
                settings,
                userRoutes,
                this::connect));
    }

    /** A transform reads the clusters as it does under {@code run}. */
    private void connect(CamelContext context) {
        context.getRegistry().bind("hubClient", hub.server().client());
        GuestService.install(context, Guest.beside(store, hub, clients, settings.credentialCommands()));
    }

    @Override
    public void close() {
        links.close();
        clients.close();
    }
}
