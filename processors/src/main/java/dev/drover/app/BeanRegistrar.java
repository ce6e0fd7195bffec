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
        HubWiring wiring, HubReader reader, StatusWriter statuses, HubLedger ledger, EdgeWriter edges, PodReader pods) {

    public void install(CamelContext context, MeterRegistry meters, Duration unreachableAfter) {
        installDelivery(context, wiring, edges, meters, new ApplyComponent(edges, statuses));
        context.addLifecycleStrategy(LifecycleStrategySupport.adapt(
                LifecycleStrategySupport.onCamelContextStarted(AggregatorExceptionHandler::install)));

        BrakeGate brakeGate = wiring.brakeGate;
        DeletionConfirmationGate confirmationGate = wiring.confirmationGate;
        SafeguardReconciler safeguards =
                new SafeguardReconciler(wiring.copies, wiring.restoreGuard, wiring.brakeState, ledger, brakeGate);

        DefaultDialectContext dialectContext = new DefaultDialectContext(
                wiring.hubCache,
                wiring.placements,
                wiring.copies,
                wiring.edgeStates,
                wiring.edgeLocalCache,
                wiring.reports,
                wiring.ticker,
                unreachableAfter);
        Registry beans = context.getRegistry();
        DialectBean.install(beans, wiring.hubCache.dialects(), dialectContext);
        beans.bind(
                "policies",
                new PolicyBean(wiring.hubCache, wiring.placements, wiring.copies, wiring.edgeStates, wiring.jobRuns));
        installRendering(context);
        beans.bind("gates", new GateBean(wiring.gates, wiring.clock));
        beans.bind("rollouts", new RolloutBean(wiring.rollouts));
        beans.bind("withdrawals", new WithdrawalBean(wiring.gates, confirmationGate, brakeGate, safeguards, reader));
        beans.bind(
                "safeguards",
                new SafeguardBean(
                        wiring.copies, wiring.restoreGuard, wiring.writeFreeze, wiring.brakeState, ledger, safeguards));
        installStatus(context, dialectContext, unreachableAfter);
        FleetCounter counter = new FleetCounter(
                wiring.hubCache,
                wiring.placements,
                wiring.copies,
                wiring.edgeStates,
                wiring.brakeState,
                wiring.reports,
                brakeGate);
        beans.bind("metrics", new MetricsBean(counter, wiring.ticker, meters));
        beans.bind("events", new EventBean(wiring.hubCache.dialects(), Clock.systemUTC()));
        // Not ${body.id}, for which Camel would copy the exchange and look the method up, once for each copy.
        beans.bind("objectId", ExpressionBuilder.bodyExpression(ObjectKey.class, ObjectKey::id));
        beans.bind("bodyOnly", (AggregationStrategy) BeanRegistrar::takeBody);
    }

    private void installStatus(CamelContext context, DialectContext dialectContext, Duration unreachableAfter) {
        HubQueries hub = wiring.hubCache;
        PlacementIndex placements = wiring.placements;
        ReportBuilder reports = wiring.reports;
        Ticker ticker = wiring.ticker;
        Clock clock = Clock.systemUTC();
        StatusDebouncer debouncer = new StatusDebouncer(hub, wiring.edgeStates, ticker, unreachableAfter);
        StatusWritePlanner planner = new StatusWritePlanner(hub, wiring.copies, debouncer, ticker);
        PolicyCountsCache counts = new PolicyCountsCache(
                hub, placements, wiring.copies, wiring.edgeStates, reports, wiring.previousPolicies);
        ObservedVersionsTracker versions = new ObservedVersionsTracker(
                hub, placements, wiring.copies, wiring.edgeStates, wiring.jobRuns, wiring.pendingWithdrawals, ticker);
        PodDiagnosisCache diagnoses = new PodDiagnosisCache();
        Predicate<String> isLoadedRoute = manager -> ApplyEndpoint.hasStatusSink(context, manager);
        StatusReconciler reconciler = new StatusReconciler(
                hub,
                planner,
                new EdgeClusterStatusReconciler(reports, planner, clock),
                new PolicyStatusReconciler(
                        placements, counts, versions, diagnoses, wiring.rollouts, dialectContext, planner, clock),
                new WorkloadStatusReconciler(hub, reports, statuses, planner, ticker, clock, isLoadedRoute));
        StatusBean status = new StatusBean(
                hub, placements, placements.policyMatches().newDeselectionCursor(), reconciler, statuses);
        context.getRegistry().bind("status", status);
        context.getRegistry().bind("pods", new PodBean(diagnoses, pods));
    }

    private void installRendering(CamelContext context) {
        PendingRenders pending = new PendingRenders(wiring.copies);
        TransformBean transform = new TransformBean(context, pending);
        context.getRegistry()
                .bind("render", new RenderBean(wiring.hubCache, wiring.copies, wiring.edgeStates, reader, pending));
        context.getRegistry().bind("transforms", transform);
        try {
            context.addService(transform);
        } catch (Exception e) {
            throw RuntimeCamelException.wrapRuntimeException(e);
        }
    }

    /** What {@code deliver.yaml} and {@code observe.yaml} name, which is all that an agent has of the engine. */
    static void installDelivery(
            CamelContext context, DeliveryWiring wiring, EdgeWriter edges, MeterRegistry meters, ApplyComponent apply) {
        // The queues retry. Camel's own handler would log stack traces, whose messages can quote a Secret.
        context.getCamelContextExtension().setErrorHandlerFactory(new NoErrorHandlerBuilder());
        context.addComponent(
                "watch",
                new WatchComponent(
                        wiring.hubCache, wiring.copies, wiring.edgeStates, wiring.edgeLocalCache, wiring.ticker));
        WorkComponent queues = new WorkComponent(wiring.hubCache, wiring.ticker, meters);
        context.addComponent("work", queues);
        context.getRegistry().bind("queues", queues);
        context.addComponent("apply", apply);

        DeliveryMeters deliveryMeters = new DeliveryMeters(meters);
        context.addLifecycleStrategy(LifecycleStrategySupport.adapt(
                LifecycleStrategySupport.onCamelContextStarting(named -> deliveryMeters.register(named.getName()))));
        Registry beans = context.getRegistry();
        beans.bind(LiteralBeanLanguage.REGISTRY_NAME, new LiteralBeanLanguage());
        // Camel reads a route file in the locale's charset, which would damage accented letters in its constants.
        beans.bind("routeFileLoader", (SourceLoader) BeanRegistrar::readUtf8);
        beans.bind(MicrometerConstants.METRICS_REGISTRY_NAME, meters);
        beans.bind(
                "placement",
                new PlacementBean(
                        wiring.hubCache,
                        wiring.placements,
                        wiring.copies,
                        wiring.verdicts,
                        new CacheWarmupDelay(wiring.hubCache, wiring.edgeStates, wiring.ticker)));
        beans.bind("dependents", new DependentsBean(wiring.hubCache, wiring.placements.policyMatches(), wiring.copies));
        beans.bind(
                "delivery",
                new DeliveryBean(
                        wiring.hubCache,
                        wiring.copies,
                        wiring.restoreGuard,
                        wiring.plannerInputs,
                        wiring.deliveryRecorder,
                        wiring.ticker,
                        edges,
                        deliveryMeters));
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
