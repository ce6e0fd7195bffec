package dev.drover.app;

import dev.drover.camel.ApplyComponent;
import dev.drover.camel.ApplyEndpoint;
import dev.drover.camel.LiteralBeanLanguage;
import dev.drover.camel.WatchComponent;
import dev.drover.camel.queue.WorkComponent;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ticker;
import dev.drover.delivery.DeliveryBean;
import dev.drover.delivery.DeliveryMeters;
import dev.drover.delivery.EdgeWriter;
import dev.drover.delivery.PodReader;
import dev.drover.dialect.DefaultDialectContext;
import dev.drover.dialect.DialectBean;
import dev.drover.gate.GateBean;
import dev.drover.hub.HubLedger;
import dev.drover.hub.HubReader;
import dev.drover.monitor.EventBean;
import dev.drover.monitor.FleetCounter;
import dev.drover.monitor.MetricsBean;
import dev.drover.placement.CacheWarmupDelay;
import dev.drover.placement.DependentsBean;
import dev.drover.placement.PlacementBean;
import dev.drover.placement.PlacementIndex;
import dev.drover.policy.PolicyBean;
import dev.drover.render.PendingRenders;
import dev.drover.render.RenderBean;
import dev.drover.render.TransformBean;
import dev.drover.report.ReportBuilder;
import dev.drover.rollout.RolloutBean;
import dev.drover.safety.BrakeGate;
import dev.drover.safety.DeletionConfirmationGate;
import dev.drover.safety.SafeguardBean;
import dev.drover.safety.SafeguardReconciler;
import dev.drover.safety.WithdrawalBean;
import dev.drover.spi.DialectContext;
import dev.drover.state.HubQueries;
import dev.drover.state.Store;
import dev.drover.status.EdgeClusterStatusReconciler;
import dev.drover.status.ObservedVersionsTracker;
import dev.drover.status.PodBean;
import dev.drover.status.PodDiagnosisCache;
import dev.drover.status.PolicyCountsCache;
import dev.drover.status.PolicyStatusReconciler;
import dev.drover.status.StatusBean;
import dev.drover.status.StatusDebouncer;
import dev.drover.status.StatusReconciler;
import dev.drover.status.StatusWritePlanner;
import dev.drover.status.StatusWriter;
import dev.drover.status.WorkloadStatusReconciler;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Duration;
import java.util.function.Predicate;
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
public record BeanRegistrar(
        Store store, HubReader reader, StatusWriter statuses, HubLedger ledger, EdgeWriter edges, PodReader pods) {

    public void install(CamelContext context, MeterRegistry meters, Duration unreachableAfter) {
        installDelivery(context, store, edges, meters, new ApplyComponent(edges, statuses));
        context.addLifecycleStrategy(LifecycleStrategySupport.adapt(
                LifecycleStrategySupport.onCamelContextStarted(AggregatorExceptionHandler::install)));

        BrakeGate brakeGate = store.brakeGate();
        DeletionConfirmationGate confirmationGate = store.confirmationGate();
        SafeguardReconciler safeguards =
                new SafeguardReconciler(store.copies(), store.restoreGuard(), store.brakeState(), ledger, brakeGate);

        DefaultDialectContext desk = new DefaultDialectContext(
                store.hubCache(),
                store.placements(),
                store.copies(),
                store.edgeStates(),
                store.edgeLocalCache(),
                store.reports(),
                store.ticker(),
                unreachableAfter);
        Registry beans = context.getRegistry();
        DialectBean.install(beans, store.hubCache().dialects(), desk);
        beans.bind(
                "policies",
                new PolicyBean(
                        store.hubCache(), store.placements(), store.copies(), store.edgeStates(), store.jobRuns()));
        installRendering(context);
        beans.bind("gates", new GateBean(store.gates(), store.clock()));
        beans.bind("rollouts", new RolloutBean(store.rollouts()));
        beans.bind("withdrawals", new WithdrawalBean(store.gates(), confirmationGate, brakeGate, safeguards, reader));
        beans.bind(
                "safeguards",
                new SafeguardBean(
                        store.copies(),
                        store.restoreGuard(),
                        store.writeFreeze(),
                        store.brakeState(),
                        ledger,
                        safeguards));
        installStatus(context, desk, unreachableAfter);
        FleetCounter counter = new FleetCounter(
                store.hubCache(),
                store.placements(),
                store.copies(),
                store.edgeStates(),
                store.brakeState(),
                store.reports(),
                brakeGate);
        beans.bind("metrics", new MetricsBean(counter, store.ticker(), meters));
        beans.bind("events", new EventBean(store.hubCache().dialects(), Clock.systemUTC()));
        // Not ${body.id}, for which Camel would copy the exchange and look the method up, once for each copy.
        beans.bind("objectId", ExpressionBuilder.bodyExpression(ObjectKey.class, ObjectKey::id));
        beans.bind("bodyOnly", (AggregationStrategy) BeanRegistrar::takeBody);
    }

    private void installStatus(CamelContext context, DialectContext dialectContext, Duration unreachableAfter) {
        HubQueries hub = store.hubCache();
        PlacementIndex placements = store.placements();
        ReportBuilder reports = store.reports();
        Ticker ticker = store.ticker();
        Clock clock = Clock.systemUTC();
        StatusDebouncer debouncer = new StatusDebouncer(hub, store.edgeStates(), ticker, unreachableAfter);
        StatusWritePlanner planner = new StatusWritePlanner(hub, store.copies(), debouncer, ticker);
        PolicyCountsCache counts = new PolicyCountsCache(
                hub, placements, store.copies(), store.edgeStates(), reports, store.previousPolicies());
        ObservedVersionsTracker versions = new ObservedVersionsTracker(
                hub,
                placements,
                store.copies(),
                store.edgeStates(),
                store.jobRuns(),
                store.pendingWithdrawals(),
                ticker);
        PodDiagnosisCache diagnoses = new PodDiagnosisCache();
        Predicate<String> isLoadedRoute = manager -> ApplyEndpoint.hasStatusSink(context, manager);
        StatusReconciler reconciler = new StatusReconciler(
                hub,
                planner,
                new EdgeClusterStatusReconciler(reports, planner, clock),
                new PolicyStatusReconciler(
                        placements, counts, versions, diagnoses, store.rollouts(), dialectContext, planner, clock),
                new WorkloadStatusReconciler(hub, reports, statuses, planner, ticker, clock, isLoadedRoute));
        StatusBean status =
                new StatusBean(hub, placements, placements.selections().newDeselectionCursor(), reconciler, statuses);
        context.getRegistry().bind("status", status);
        context.getRegistry().bind("pods", new PodBean(diagnoses, pods));
    }

    private void installRendering(CamelContext context) {
        PendingRenders pending = new PendingRenders(store.copies());
        TransformBean transform = new TransformBean(context, pending);
        context.getRegistry()
                .bind("render", new RenderBean(store.hubCache(), store.copies(), store.edgeStates(), reader, pending));
        context.getRegistry().bind("transforms", transform);
        try {
            context.addService(transform);
        } catch (Exception e) {
            throw RuntimeCamelException.wrapRuntimeException(e);
        }
    }

    /** What {@code deliver.yaml} and {@code observe.yaml} name, which is all that an agent has of the engine. */
    static void installDelivery(
            CamelContext context, DeliveryWiring store, EdgeWriter edges, MeterRegistry meters, ApplyComponent apply) {
        // The queues retry. Camel's own handler would log stack traces, whose messages can quote a Secret.
        context.getCamelContextExtension().setErrorHandlerFactory(new NoErrorHandlerBuilder());
        context.addComponent(
                "watch",
                new WatchComponent(
                        store.hubCache(), store.copies(), store.edgeStates(), store.edgeLocalCache(), store.ticker()));
        WorkComponent queues = new WorkComponent(store.hubCache(), store.ticker(), meters);
        context.addComponent("work", queues);
        context.getRegistry().bind("queues", queues);
        context.addComponent("apply", apply);

        DeliveryMeters moved = new DeliveryMeters(meters);
        context.addLifecycleStrategy(LifecycleStrategySupport.adapt(
                LifecycleStrategySupport.onCamelContextStarting(named -> moved.register(named.getName()))));
        Registry beans = context.getRegistry();
        beans.bind(LiteralBeanLanguage.REGISTRY_NAME, new LiteralBeanLanguage());
        // Camel reads a route file in the locale's charset, which would damage accented letters in its constants.
        beans.bind("routeFileLoader", (SourceLoader) BeanRegistrar::readUtf8);
        beans.bind(MicrometerConstants.METRICS_REGISTRY_NAME, meters);
        beans.bind(
                "placement",
                new PlacementBean(
                        store.hubCache(),
                        store.placements(),
                        store.copies(),
                        store.verdicts(),
                        new CacheWarmupDelay(store.hubCache(), store.edgeStates(), store.ticker())));
        beans.bind(
                "dependents",
                new DependentsBean(store.hubCache(), store.placements().selections(), store.copies()));
        beans.bind(
                "delivery",
                new DeliveryBean(
                        store.hubCache(),
                        store.copies(),
                        store.restoreGuard(),
                        store.plannerInputs(),
                        store.deliveryRecorder(),
                        store.ticker(),
                        edges,
                        moved));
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
