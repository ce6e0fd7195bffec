package dev.drover.camel;

import dev.drover.edge.EdgeWriter;
import dev.drover.edge.PodReader;
import dev.drover.hub.DialectDesk;
import dev.drover.hub.HubLedger;
import dev.drover.hub.HubReader;
import dev.drover.hub.PodNotes;
import dev.drover.hub.Safeguards;
import dev.drover.hub.StatusWriter;
import dev.drover.model.ObjectKey;
import dev.drover.store.Braking;
import dev.drover.store.Holds;
import dev.drover.store.Permits;
import dev.drover.store.Rollouts;
import dev.drover.store.Store;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.camel.AggregationStrategy;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.RuntimeCamelException;
import org.apache.camel.builder.NoErrorHandlerBuilder;
import org.apache.camel.component.micrometer.MicrometerConstants;
import org.apache.camel.dsl.support.SourceLoader;
import org.apache.camel.spi.Registry;
import org.apache.camel.spi.Resource;
import org.apache.camel.support.LifecycleStrategySupport;
import org.apache.camel.support.builder.ExpressionBuilder;

/**
 * The endpoints and beans that the route files name, but for those that hold connections. All that it does to a
 * server goes through its five ports, so the routes run just as well on others.
 */
public record Engine(
        Store store, HubReader reader, StatusWriter statuses, HubLedger ledger, EdgeWriter edges, PodReader pods) {

    public void install(CamelContext context, MeterRegistry meters, Duration unreachableAfter) {
        installDelivery(context, store, edges, meters, new PipelineWrites(edges, statuses).calls());
        context.addLifecycleStrategy(LifecycleStrategySupport.adapt(
                LifecycleStrategySupport.onCamelContextStarted(AggregateFailures::install)));

        Holds holds = new Holds(store);
        Rollouts rollouts = new Rollouts(store);
        Braking braking = new Braking(store, Clock.systemUTC());
        Permits permits = new Permits(store);
        Safeguards safeguards = new Safeguards(store, ledger, braking);
        PodNotes podNotes = new PodNotes();
        DialectDesk desk = new DialectDesk(store, unreachableAfter);
        Registry beans = context.getRegistry();
        DialectBean.install(beans, store.hub().dialects(), desk);
        beans.bind("policies", new PolicyBean(store));
        installRendering(context);
        beans.bind("gates", new GateBean(List.of(holds, rollouts, braking, permits)));
        beans.bind("rollouts", new RolloutBean(rollouts));
        beans.bind("withdrawals", new WithdrawalBean(permits, holds, rollouts, braking, safeguards, reader));
        beans.bind("safeguards", new SafeguardBean(store, ledger, safeguards));
        beans.bind(
                "status",
                new StatusBean(
                        store,
                        statuses,
                        desk,
                        podNotes,
                        rollouts,
                        Clock.systemUTC(),
                        unreachableAfter,
                        manager -> ApplyEndpoint.hasStatusSink(context, manager)));
        beans.bind("pods", new PodBean(podNotes, pods));
        beans.bind("census", new CensusBean(store, braking, meters));
        beans.bind("events", new EventBean(store.hub().dialects(), Clock.systemUTC()));
        // Not ${body.id}, for which Camel would copy the exchange and look the method up, once for each copy.
        beans.bind("objectId", ExpressionBuilder.bodyExpression(ObjectKey.class, ObjectKey::id));
        beans.bind("bodyOnly", (AggregationStrategy) Engine::takeBody);
    }

    private void installRendering(CamelContext context) {
        PendingRenders pending = new PendingRenders(store.copies());
        TransformBean transform = new TransformBean(context, pending);
        context.getRegistry().bind("render", new RenderBean(store, reader, pending));
        context.getRegistry().bind("transformCalls", transform);
        try {
            context.addService(transform);
        } catch (Exception e) {
            throw RuntimeCamelException.wrapRuntimeException(e);
        }
    }

    /** What {@code deliver.yaml} and {@code observe.yaml} name, which is all that an agent has of the engine. */
    static void installDelivery(
            CamelContext context,
            Store store,
            EdgeWriter edges,
            MeterRegistry meters,
            Map<String, ApplyEndpoint.Call> writes) {
        // The queues retry. Camel's own handler would log stack traces, whose messages can quote a Secret.
        context.getCamelContextExtension().setErrorHandlerFactory(new NoErrorHandlerBuilder());
        context.addComponent("watch", new WatchComponent(store));
        context.addComponent("work", new WorkComponent(store, meters));
        context.addComponent("apply", new ApplyComponent(writes));

        DeliveryMeters moved = new DeliveryMeters(meters);
        context.addLifecycleStrategy(LifecycleStrategySupport.adapt(
                LifecycleStrategySupport.onCamelContextStarting(named -> moved.begin(named.getName()))));
        Registry beans = context.getRegistry();
        beans.bind(LiteralBeanLanguage.REGISTRY_NAME, new LiteralBeanLanguage());
        // Camel reads a route file in the locale's charset, which would damage accented letters in its constants.
        beans.bind("routeFileLoader", (SourceLoader) Engine::readUtf8);
        beans.bind(MicrometerConstants.METRICS_REGISTRY_NAME, meters);
        beans.bind("placement", new PlacementBean(store));
        beans.bind("delivery", new DeliveryBean(store, edges, moved));
    }

    private static String readUtf8(Resource file) throws IOException {
        try (InputStream in = file.getInputStream()) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    /** Lets a user's route return a copy, and change nothing else of the exchange that asked it. */
    private static Exchange takeBody(Exchange asking, Exchange answer) {
        asking.getMessage().setBody(answer.getMessage().getBody());
        return asking;
    }
}
