package dev.drover.app;

import dev.drover.camel.ApplyComponent;
import dev.drover.camel.MailboxComponent;
import dev.drover.core.Ticker;
import dev.drover.edge.EdgeReconciler;
import dev.drover.edge.EdgeReconcilers;
import dev.drover.pull.agent.AgentBean;
import dev.drover.pull.agent.AgentClients;
import dev.drover.pull.agent.AgentDesiredState;
import dev.drover.pull.agent.AgentHubConnection;
import dev.drover.pull.agent.AgentMailbox;
import dev.drover.pull.agent.AgentPodDiagnoser;
import dev.drover.pull.agent.AgentStatusBuilder;
import dev.drover.pull.agent.HeartbeatBuilder;
import dev.drover.pull.agent.MailboxAcceptor;
import dev.drover.pull.agent.MailboxHubFacts;
import dev.drover.pull.agent.OfflineMailboxStore;
import dev.drover.pull.agent.WorkStatusReporter;
import dev.drover.pull.cache.MailboxCache;
import dev.drover.pull.format.MailboxIndex;
import dev.drover.push.PushPodReader;
import dev.drover.push.PushWriter;
import dev.drover.settings.Settings;
import dev.drover.spi.DialectSet;
import dev.drover.state.EdgeStateQueries;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.apache.camel.CamelContext;
import org.apache.camel.main.BaseMainSupport;
import org.apache.camel.main.Main;
import org.apache.camel.main.MainListenerSupport;
import org.apache.camel.spi.Registry;

/** Constructs an agent for one hub id, and runs agent.yaml with the delivery routes that it shares with the hub. */
public final class AgentApplication implements AutoCloseable {
    /** Stands for the hub's id until there is an index. Nothing is written under it. */
    private static final String NO_HUB = "none";

    private final Main main = new Main();
    private final AgentClients clients;
    private final Duration unreachableAfter;
    private final DeliveryWiring wiring;
    private final AgentMailbox mailbox;
    private final AgentDesiredState desiredState;
    private final MailboxAcceptor acceptor;
    private final EdgeReconcilers reconcilers;

    /** Starts the routes for an index, or without any writes if there is none yet. It takes the clients over. */
    public AgentApplication(
            AgentClients clients, Optional<MailboxIndex> index, Settings settings, MeterRegistry meters) {
        Ticker ticker = System::nanoTime;
        String edge = clients.edge();
        String hubId = index.map(MailboxIndex::hub).orElse(NO_HUB);
        MailboxCache cache = new MailboxCache(ticker, any -> false);
        this.clients = clients;
        this.unreachableAfter =
                index.map(first -> first.hubInfo().unreachableAfter()).orElse(settings.unreachableAfter());
        this.wiring = new DeliveryWiring(hubId, index.isEmpty(), new DialectSet(List.of()), ticker);
        this.mailbox = new AgentMailbox(edge, hubId, index, cache, clients.link(ticker, cache, unreachableAfter));
        this.desiredState = new AgentDesiredState(
                wiring.hubCache,
                wiring.copies,
                wiring.edgeStates,
                wiring.restoreGuard,
                wiring.writeFreeze,
                ticker,
                edge);
        OfflineMailboxStore offlineStore = new OfflineMailboxStore(clients.server(), edge);
        this.acceptor = new MailboxAcceptor(
                mailbox, desiredState, offlineStore, wiring.edgeStates, wiring.restoreGuard, ticker);
        this.reconcilers = wiring.newEdgeReconcilers(
                new MailboxHubFacts(acceptor, desiredState, ticker.nanos()),
                clients.factory(),
                Map.of(),
                unreachableAfter);
        reconcilers.open(edge).connection().useClient(clients.server());

        Properties properties = settings.all();
        properties.setProperty("camel.main.routes-include-pattern", properties.getProperty("agent.routes"));
        main.setInitialProperties(properties);
        main.addMainListener(new MainListenerSupport() {
            @Override
            public void beforeInitialize(BaseMainSupport support) {
                PushWriter writer = wiring.newPushWriter(reconcilers);
                wiring.installDelivery(support.getCamelContext(), writer, meters, new ApplyComponent(writer));
                installAgent(support.getCamelContext());
            }
        });
        try {
            main.start();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private void installAgent(CamelContext context) {
        Ticker ticker = wiring.ticker;
        EdgeStateQueries edgeStates = wiring.edgeStates;
        AgentPodDiagnoser pods = new AgentPodDiagnoser(wiring.copies, new PushPodReader(edgeStates, reconcilers));
        AgentStatusBuilder statuses =
                new AgentStatusBuilder(wiring.copies, wiring.jobRuns, ticker, clients.edge(), desiredState, pods);
        WorkStatusReporter reporter = new WorkStatusReporter(mailbox, desiredState, statuses, edgeStates, ticker);
        EdgeReconciler edge = reconcilers.open(clients.edge());
        HeartbeatBuilder heartbeats = new HeartbeatBuilder(
                clients.version(), mailbox, edgeStates, edge, desiredState, acceptor, statuses, reporter);
        AgentHubConnection hubConnection =
                new AgentHubConnection(mailbox, unreachableAfter, ticker, heartbeats, acceptor);
        context.addComponent(
                "mailbox", new MailboxComponent(ticker, mailbox.cache().changes(), mailbox.link()));
        Registry beans = context.getRegistry();
        wiring.installEdgeBeans(beans, reconcilers);
        beans.bind("agent", new AgentBean(mailbox, acceptor, desiredState, reporter, hubConnection, edge.ledger()));
        beans.bind("acceptor", acceptor);
        beans.bind("hubConnection", hubConnection);
        beans.bind("pods", pods);
    }

    public CamelContext camelContext() {
        return main.getCamelContext();
    }

    /** The index to start the next agent for. */
    public Optional<MailboxIndex> latestIndex() {
        return acceptor.latestIndex();
    }

    /** Whether the agent must restart, since the latest index has another hub id or another Lease duration. */
    public boolean isSuperseded() {
        return latestIndex()
                .filter(index -> mailbox.firstIndex().isEmpty()
                        || !index.hub().equals(mailbox.hubId())
                        || !index.hubInfo().unreachableAfter().equals(unreachableAfter))
                .isPresent();
    }

    /** Why the agent cannot do its work now, if it cannot. An unreachable hub is no reason. */
    public Optional<String> whyNotReady() {
        return acceptor.isEdgeReady()
                ? Optional.empty()
                : Optional.of(wiring.edgeStates.get(clients.edge()).health().message());
    }

    @Override
    public void close() {
        HubApplication.stop(main, () -> {
            mailbox.link().close();
            reconcilers.close();
            clients.hub().close();
        });
    }
}
