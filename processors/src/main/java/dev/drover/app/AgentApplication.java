package dev.drover.app;

import dev.drover.camel.ApplyComponent;
import dev.drover.camel.MailboxComponent;
import dev.drover.edge.EdgeBean;
import dev.drover.edge.EdgeLedgerBean;
import dev.drover.edge.EdgeNamespaceBean;
import dev.drover.pull.agent.AgentBean;
import dev.drover.pull.agent.AgentComponents;
import dev.drover.push.PushWriter;
import dev.drover.settings.Settings;
import dev.drover.state.Store;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.util.Optional;
import java.util.Properties;
import org.apache.camel.CamelContext;
import org.apache.camel.main.BaseMainSupport;
import org.apache.camel.main.Main;
import org.apache.camel.main.MainListenerSupport;
import org.apache.camel.spi.Registry;

/** An agent's routes, running on camel-main: {@code agent.yaml}, and the hub side's own that deliver and observe. */
public final class AgentApplication implements AutoCloseable {
    private final Main main = new Main();
    private final AgentComponents agent;

    /** Starts the routes, and takes the agent over. */
    public AgentApplication(AgentComponents agent, Settings settings, MeterRegistry meters) {
        this.agent = agent;
        Properties properties = settings.all();
        properties.setProperty("camel.main.routes-include-pattern", properties.getProperty("agent.routes"));
        main.setInitialProperties(properties);
        main.addMainListener(new MainListenerSupport() {
            @Override
            public void beforeInitialize(BaseMainSupport support) {
                install(support.getCamelContext(), agent, meters);
            }
        });
        try {
            main.start();
        } catch (RuntimeException e) {
            HubApplication.stop(main, agent::close);
            throw e;
        }
    }

    private static void install(CamelContext context, AgentComponents agent, MeterRegistry meters) {
        Store store = agent.store();
        PushWriter edge = new PushWriter(store.hubCache(), store.edgeStates(), store.restoreGuard(), agent.links());
        BeanRegistrar.installDelivery(context, store, edge, meters, new ApplyComponent(edge));
        context.addComponent(
                "mailbox",
                new MailboxComponent(
                        store.ticker(),
                        agent.mailboxes().changes(),
                        agent.station().hub()::send));
        Registry beans = context.getRegistry();
        beans.bind("edges", new EdgeBean(store.hubCache(), store.edgeStates(), agent.links()));
        beans.bind(
                "edgeLedger",
                new EdgeLedgerBean(
                        store.hubCache(),
                        store.placements(),
                        store.copies(),
                        store.edgeStates(),
                        store.writeFreeze(),
                        agent.links()));
        beans.bind(
                "edgeNamespaces",
                new EdgeNamespaceBean(
                        store.hubCache(), store.copies(), store.edgeStates(), store.writeFreeze(), agent.links()));
        beans.bind("agent", new AgentBean(agent, Clock.systemUTC()));
        beans.bind("pods", agent.pods());
    }

    /** Why the agent cannot do its work now, if it cannot. A hub that is away is no reason. */
    public Optional<String> obstacle() {
        return agent.receiver().isEdgeReady()
                ? Optional.empty()
                : Optional.of(agent.store()
                        .edgeStates()
                        .get(agent.station().edge())
                        .health()
                        .message());
    }

    @Override
    public void close() {
        HubApplication.stop(main, agent::close);
    }
}
