package dev.drover.app;

import dev.drover.camel.ApplyComponent;
import dev.drover.camel.ApplyEndpoint;
import dev.drover.camel.queue.DeclaredQueue;
import dev.drover.camel.queue.WorkComponent;
import dev.drover.collect.CollectProblemIndex;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ticker;
import dev.drover.dialect.DefaultDialectContext;
import dev.drover.dialect.DialectBean;
import dev.drover.edge.HubFacts;
import dev.drover.gate.Gate;
import dev.drover.gate.GateBean;
import dev.drover.gate.GateChain;
import dev.drover.gate.OverlapGate;
import dev.drover.gate.RestartGate;
import dev.drover.gate.SuspendGate;
import dev.drover.gate.TeamBindingGate;
import dev.drover.hub.ContentBean;
import dev.drover.hub.ContentDemand;
import dev.drover.hub.HubLedger;
import dev.drover.hub.HubReader;
import dev.drover.hub.StatusWriter;
import dev.drover.monitor.EventBean;
import dev.drover.monitor.FleetCounter;
import dev.drover.monitor.HistoryBean;
import dev.drover.monitor.MetricsBean;
import dev.drover.monitor.ObjectEventBean;
import dev.drover.monitor.ObjectProblemReader;
import dev.drover.placement.GrantsBean;
import dev.drover.placement.OverlapIndex;
import dev.drover.policy.OverlapPlanner;
import dev.drover.policy.PolicyBean;
import dev.drover.pull.gateway.GatewayBacklog;
import dev.drover.pull.hub.AgentReportImporter;
import dev.drover.pull.hub.DesiredMailboxes;
import dev.drover.pull.hub.MailboxIndexBuilder;
import dev.drover.pull.hub.PullDeliveryRecorder;
import dev.drover.render.PendingRenders;
import dev.drover.render.RenderBean;
import dev.drover.render.TransformBean;
import dev.drover.report.ReportBuilder;
import dev.drover.restart.RestartBean;
import dev.drover.restart.RestartKey;
import dev.drover.restart.RestartPlanner;
import dev.drover.rollout.RevisionBean;
import dev.drover.rollout.RolloutBean;
import dev.drover.rollout.RolloutContext;
import dev.drover.rollout.RolloutGate;
import dev.drover.rollout.RolloutReconciler;
import dev.drover.safety.BrakeGate;
import dev.drover.safety.DeletionConfirmationGate;
import dev.drover.safety.FreshReadCoalescer;
import dev.drover.safety.PendingDeletionBuilder;
import dev.drover.safety.PendingWithdrawals;
import dev.drover.safety.SafeguardBean;
import dev.drover.safety.SafeguardReconciler;
import dev.drover.safety.WithdrawalBean;
import dev.drover.safety.rules.DeletionBrake;
import dev.drover.settings.Settings;
import dev.drover.spi.DialectContext;
import dev.drover.spi.DialectSet;
import dev.drover.state.BrakeState;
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
import dev.drover.status.WorkloadStatusReconciler;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.apache.camel.AggregationStrategy;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.RuntimeCamelException;
import org.apache.camel.spi.Registry;
import org.apache.camel.support.LifecycleStrategySupport;
import org.apache.camel.support.builder.ExpressionBuilder;

/** Constructs the hub's caches, gates and beans, each once for a term as leader. Only the package app may use it. */
public final class HubWiring extends DeliveryWiring {
    /** The settings that hold changes back: {@code --observe}, and the limits of the deletion brake. */
    public record SafetySettings(boolean isObserving, DeletionBrake.Limits limits) {
        static SafetySettings of(Settings settings) {
            return new SafetySettings(
                    settings.isObserving(), new DeletionBrake.Limits(settings.brakeObjects(), settings.brakeEdges()));
        }
    }

    public final BrakeState brakeState;
    public final ReportBuilder reports;
    public final RolloutContext rolloutContext;
    public final RolloutReconciler rollouts;
    public final GateChain gates;
    public final PendingWithdrawals pendingWithdrawals;
    public final Clock clock;
    public final BrakeGate brakeGate;
    public final DeletionConfirmationGate confirmationGate;
    public final RestartPlanner restarts;
    public final HistoryBean history;

    final CollectProblemIndex collectProblems = new CollectProblemIndex(hubCache);
    final GatewayBacklog gatewayBacklog = new GatewayBacklog(hubCache, copies);
    private final RestartKey restartKey = new RestartKey(hubCache);
    private final OverlapIndex overlaps = new OverlapIndex();
    private final RevisionBean revisions;
    private final ContentDemand contentDemand;

    public HubWiring(String hubId, SafetySettings safety, DialectSet dialects, Ticker ticker) {
        this(hubId, safety, dialects, ticker, Clock.systemUTC(), List.of());
    }

    /** A test can set the time of day, and add gates. */
    public HubWiring(
            String hubId,
            SafetySettings safety,
            DialectSet dialects,
            Ticker ticker,
            Clock clock,
            List<Gate> extraGates) {
        super(hubId, safety.isObserving(), dialects, ticker);
        this.clock = clock;
        this.brakeState = new BrakeState(safety.limits());
        this.restarts = new RestartPlanner(placements, copies, edgeStates, restartKey, ticker);
        this.reports = new ReportBuilder(
                hubCache, placements, copies, edgeStates, jobRuns, restoreGuard, brakeState, restarts);
        this.history = new HistoryBean(reports, clock);
        this.rolloutContext =
                new RolloutContext(hubCache, reports, previousPolicies, writeFreeze, undos, overlaps, ticker, clock);
        this.rollouts = new RolloutReconciler(rolloutContext);
        this.revisions = new RevisionBean(rolloutContext, rollouts, copies);
        this.contentDemand = new ContentDemand(hubCache, placements, revisions::needsContentOf);
        hubCache.keepContentIf(contentDemand::seemsNeeded);
        // A new gate is one more line here. The brake comes after these gates, and counts no deletion that they pause.
        GateChain beforeBrake = new GateChain(List.of(
                        new SuspendGate(hubCache, copies, writeFreeze, previousPolicies),
                        new OverlapGate(placements, copies, overlaps, clock),
                        new RolloutGate(rolloutContext, rollouts)))
                .then(extraGates);
        this.brakeGate = new BrakeGate(
                placements,
                copies,
                edgeStates,
                brakeState,
                new PendingDeletionBuilder(hubCache, copies, verdicts, undos, beforeBrake),
                ticker,
                clock);
        this.confirmationGate = new DeletionConfirmationGate(
                hubCache, placements, copies, edgeStates, jobRuns, undos, evictions, ticker);
        Gate restartGate = new RestartGate(
                restarts, restartKey, copies, edgeStates, beforeBrake, revisions::hasNewRevision, clock);
        // The confirmation gate comes last, so that its hold hides no other gate's time to look again.
        this.gates = beforeBrake.then(List.of(restartGate, brakeGate, confirmationGate));
        this.pendingWithdrawals =
                new PendingWithdrawals(hubCache, placements, copies, edgeStates, previousPolicies, gates);
    }

    AgentReportImporter.Caches reportCaches() {
        return new AgentReportImporter.Caches(hubCache, copies, edgeStates, jobRuns, restoreGuard);
    }

    MailboxIndexBuilder newIndexBuilder(HubFacts hubFacts, Duration unreachableAfter) {
        return new MailboxIndexBuilder(hubCache, copies, restoreGuard, brakeState, hubFacts, unreachableAfter);
    }

    PullDeliveryRecorder newPullRecorder(DesiredMailboxes transport) {
        return new PullDeliveryRecorder(transport, hubCache, copies, edgeStates, jobRuns, brakeGate);
    }

    /** Registers the components and beans of the hub's routes, except those that hold connections. */
    public void install(CamelContext context, ClusterAccess clusters, MeterRegistry meters, Duration unreachableAfter) {
        installDelivery(context, clusters.edges(), meters, new ApplyComponent(clusters.edges(), clusters.statuses()));
        context.addLifecycleStrategy(LifecycleStrategySupport.adapt(
                LifecycleStrategySupport.onCamelContextStarted(AggregatorExceptionHandler::install)));

        HubLedger ledger = clusters.ledger();
        SafeguardReconciler safeguards = new SafeguardReconciler(restoreGuard, brakeState, ledger, brakeGate);

        DefaultDialectContext dialectContext = new DefaultDialectContext(
                hubCache, placements, copies, edgeStates, edgeLocalCache, reports, ticker, unreachableAfter);
        Registry beans = context.getRegistry();
        DialectBean.install(beans, hubCache.dialects(), dialectContext);
        OverlapPlanner overlapPlanner = new OverlapPlanner(reports, clock);
        beans.bind(
                "policies",
                new PolicyBean(hubCache, placements, copies, edgeStates, jobRuns, overlapPlanner, overlaps));
        installRendering(context, clusters.reader());
        gatewayBacklog.queueEdgesOn(
                context.getComponent("work", WorkComponent.class).queue(DeclaredQueue.GATEWAY));
        beans.bind("gatewayBacklog", gatewayBacklog);
        beans.bind("contents", newContentBean(clusters.reader()));
        beans.bind("grants", new GrantsBean(hubCache, copies));
        // This gate only orders deletions that the others have let through, so no plan or status asks it.
        beans.bind("gates", new GateBean(gates.then(List.of(new TeamBindingGate(hubCache, copies))), clock));
        beans.bind("rollouts", new RolloutBean(rollouts));
        beans.bind("revisions", revisions);
        beans.bind("restarts", new RestartBean(restarts, copies, restartKey));
        beans.bind(
                "withdrawals",
                new WithdrawalBean(
                        gates,
                        confirmationGate,
                        brakeGate,
                        safeguards,
                        new FreshReadCoalescer(clusters.reader(), hubCache)));
        beans.bind("safeguards", new SafeguardBean(copies, restoreGuard, writeFreeze, brakeState, ledger, safeguards));
        installStatus(context, clusters, dialectContext, unreachableAfter);
        beans.bind("metrics", new MetricsBean(new FleetCounter(reports, brakeGate), history, ticker, meters));
        beans.bind("history", history);
        beans.bind("events", new EventBean(hubCache, ticker, clock));
        beans.bind(
                "objectEvents",
                new ObjectEventBean(new ObjectProblemReader(reports), clusters.reader(), ticker, clock));
        // Not ${body.id}, for which Camel would copy the exchange and look the method up, once for each copy.
        beans.bind("objectId", ExpressionBuilder.bodyExpression(ObjectKey.class, ObjectKey::id));
        beans.bind("bodyOnly", (AggregationStrategy) HubWiring::takeBody);
    }

    ContentBean newContentBean(HubReader reader) {
        return new ContentBean(hubCache, contentDemand, reader, ticker);
    }

    private void installStatus(
            CamelContext context, ClusterAccess clusters, DialectContext dialectContext, Duration unreachableAfter) {
        HubQueries hub = hubCache;
        StatusWriter statuses = clusters.statuses();
        StatusDebouncer debouncer = new StatusDebouncer(hub, edgeStates, ticker, unreachableAfter);
        StatusWritePlanner planner = new StatusWritePlanner(hub, copies, debouncer, ticker);
        PolicyCountsCache counts =
                new PolicyCountsCache(hub, placements, copies, edgeStates, reports, previousPolicies);
        ObservedVersionsTracker versions =
                new ObservedVersionsTracker(hub, placements, copies, edgeStates, jobRuns, pendingWithdrawals, ticker);
        PodDiagnosisCache diagnoses = new PodDiagnosisCache();
        Predicate<String> isLoadedRoute = manager -> ApplyEndpoint.hasStatusSink(context, manager);
        StatusReconciler reconciler = new StatusReconciler(
                hub,
                planner,
                new EdgeClusterStatusReconciler(reports, planner, clock),
                new PolicyStatusReconciler(
                        placements,
                        counts,
                        versions,
                        diagnoses,
                        rollouts,
                        collectProblems,
                        dialectContext,
                        planner,
                        clock),
                new WorkloadStatusReconciler(hub, reports, statuses, planner, ticker, clock, isLoadedRoute));
        StatusBean status = new StatusBean(
                hub,
                placements,
                placements.policyMatches().newDeselectionCursor(),
                copies.newStuckCursor(),
                reconciler,
                statuses);
        context.getRegistry().bind("status", status);
        context.getRegistry().bind("pods", new PodBean(diagnoses, clusters.pods()));
    }

    private void installRendering(CamelContext context, HubReader reader) {
        PendingRenders pending = new PendingRenders(copies);
        TransformBean transform = new TransformBean(context, pending);
        context.getRegistry().bind("render", new RenderBean(hubCache, copies, edgeStates, reader, pending));
        context.getRegistry().bind("transforms", transform);
        try {
            context.addService(transform);
        } catch (Exception e) {
            throw RuntimeCamelException.wrapRuntimeException(e);
        }
    }

    /** Takes only the body from the user's transform, so that the transform cannot change Drover's own headers. */
    private static Exchange takeBody(Exchange asking, Exchange answer) {
        asking.getMessage().setBody(answer.getMessage().getBody());
        return asking;
    }
}
