package dev.drover.app;

import dev.drover.camel.ApplyComponent;
import dev.drover.camel.LiteralBeanLanguage;
import dev.drover.camel.WatchComponent;
import dev.drover.camel.queue.WorkComponent;
import dev.drover.camel.step.StepFactory;
import dev.drover.core.Ticker;
import dev.drover.delivery.DeliveryBean;
import dev.drover.delivery.DeliveryMeters;
import dev.drover.delivery.DeliveryRecorder;
import dev.drover.delivery.EdgeWriter;
import dev.drover.delivery.PlannerInputBuilder;
import dev.drover.delivery.TeamAccessBean;
import dev.drover.edge.EdgeBean;
import dev.drover.edge.EdgeConnections;
import dev.drover.edge.EdgeHealthTracker;
import dev.drover.edge.EdgeLedger;
import dev.drover.edge.EdgeLedgerBean;
import dev.drover.edge.EdgeNamespaceBean;
import dev.drover.edge.EdgeReconciler;
import dev.drover.edge.EdgeReconcilers;
import dev.drover.edge.HubFacts;
import dev.drover.edge.JobRunRecorder;
import dev.drover.edge.watch.EdgeCacheWriter;
import dev.drover.edge.watch.EdgeLocalWatch;
import dev.drover.edge.watch.EdgeWatches;
import dev.drover.edge.watch.ValueInterner;
import dev.drover.kube.config.CredentialCommand;
import dev.drover.kube.http.KubeClientFactory;
import dev.drover.placement.CacheWarmupDelay;
import dev.drover.placement.DependentsBean;
import dev.drover.placement.EdgeSecretIndex;
import dev.drover.placement.PlacementBean;
import dev.drover.placement.PlacementIndex;
import dev.drover.placement.PreviousPolicies;
import dev.drover.placement.TeamEvictions;
import dev.drover.placement.TeamVerdicts;
import dev.drover.placement.VerdictResolver;
import dev.drover.push.PushWriter;
import dev.drover.spi.DialectSet;
import dev.drover.state.CopyIndex;
import dev.drover.state.EdgeLocalCache;
import dev.drover.state.EdgeStateIndex;
import dev.drover.state.HubCache;
import dev.drover.state.JobRunIndex;
import dev.drover.state.RestoreGuard;
import dev.drover.state.UndoIndex;
import dev.drover.state.WriteFreeze;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.NoErrorHandlerBuilder;
import org.apache.camel.component.micrometer.MicrometerConstants;
import org.apache.camel.dsl.support.SourceLoader;
import org.apache.camel.spi.Registry;
import org.apache.camel.spi.Resource;
import org.apache.camel.support.LifecycleStrategySupport;

/** Constructs the caches and collaborators that delivery to an edge needs. An agent needs no more than these. */
public class DeliveryWiring {
    public final Ticker ticker;
    public final HubCache hubCache;
    public final CopyIndex copies;
    public final PlacementIndex placements;
    public final EdgeStateIndex edgeStates;
    public final JobRunIndex jobRuns;
    public final EdgeLocalCache edgeLocalCache;
    public final RestoreGuard restoreGuard;
    public final WriteFreeze writeFreeze;
    public final PreviousPolicies previousPolicies;
    public final UndoIndex undos = new UndoIndex();
    public final TeamEvictions evictions;
    public final VerdictResolver verdicts;
    public final PlannerInputBuilder plannerInputs;
    public final DeliveryRecorder deliveryRecorder;

    public DeliveryWiring(String hubId, boolean isObserving, DialectSet dialects, Ticker ticker) {
        this.ticker = ticker;
        this.hubCache = new HubCache(hubId, dialects);
        this.copies = new CopyIndex();
        this.placements = new PlacementIndex(hubCache, copies);
        this.edgeStates = new EdgeStateIndex(ticker);
        this.jobRuns = new JobRunIndex();
        this.edgeLocalCache = new EdgeLocalCache();
        this.restoreGuard = new RestoreGuard(hubCache);
        this.writeFreeze = new WriteFreeze(isObserving, restoreGuard);
        this.previousPolicies = new PreviousPolicies(hubCache, placements, copies);
        this.evictions = new TeamEvictions(placements, copies, edgeStates, writeFreeze, ticker);
        TeamVerdicts teams = new TeamVerdicts(hubCache, placements, copies, evictions);
        this.verdicts =
                new VerdictResolver(hubCache, placements, copies, edgeStates, previousPolicies, undos, teams, ticker);
        this.plannerInputs = new PlannerInputBuilder(hubCache, copies, edgeStates, jobRuns, ticker);
        this.deliveryRecorder = new DeliveryRecorder(copies, jobRuns, ticker);
    }

    /** Constructs the reconcilers of the edges that this process connects to. An application calls it once. */
    public EdgeReconcilers newEdgeReconcilers(
            HubFacts hubFacts,
            KubeClientFactory clients,
            Map<String, CredentialCommand> commands,
            Duration unreachableAfter) {
        EdgeCacheWriter cacheWriter = newEdgeCacheWriter();
        return new EdgeReconcilers(new EdgeConnections(clients, commands, ticker), hubFacts, connection -> {
            String edge = connection.edge();
            JobRunRecorder jobs =
                    new JobRunRecorder(edge, hubCache.id(), copies, edgeStates, jobRuns, restoreGuard, hubFacts);
            return new EdgeReconciler(
                    connection,
                    new EdgeLedger(connection, hubCache.id(), restoreGuard, jobs, ticker),
                    new EdgeWatches(cacheWriter, edge),
                    new EdgeLocalWatch(hubCache, edgeLocalCache, edge),
                    new EdgeHealthTracker(ticker, unreachableAfter),
                    edgeStates,
                    hubFacts);
        });
    }

    public EdgeCacheWriter newEdgeCacheWriter() {
        return new EdgeCacheWriter(hubCache.id(), copies, edgeStates, jobRuns, restoreGuard, new ValueInterner());
    }

    /** Registers the components and beans of deliver.yaml, requeue.yaml and observe.yaml. */
    void installDelivery(CamelContext context, EdgeWriter edges, MeterRegistry meters, ApplyComponent apply) {
        // The queues retry. Camel's own handler would log stack traces, whose messages can quote a Secret.
        context.getCamelContextExtension().setErrorHandlerFactory(new NoErrorHandlerBuilder());
        StepFactory.install(context);
        context.addComponent("watch", new WatchComponent(hubCache, copies, edgeStates, edgeLocalCache, ticker));
        WorkComponent queues = new WorkComponent(hubCache, copies, ticker, meters);
        context.addComponent("work", queues);
        context.getRegistry().bind("queues", queues);
        context.addComponent("apply", apply);

        DeliveryMeters deliveryMeters = new DeliveryMeters(meters);
        context.addLifecycleStrategy(LifecycleStrategySupport.adapt(
                LifecycleStrategySupport.onCamelContextStarting(named -> deliveryMeters.register(named.getName()))));
        Registry beans = context.getRegistry();
        beans.bind(LiteralBeanLanguage.REGISTRY_NAME, new LiteralBeanLanguage());
        // Camel reads a route file in the locale's charset, which would damage accented letters in its constants.
        beans.bind("routeFileLoader", (SourceLoader) DeliveryWiring::readUtf8);
        beans.bind(MicrometerConstants.METRICS_REGISTRY_NAME, meters);
        beans.bind(
                "placement",
                new PlacementBean(
                        hubCache, placements, copies, verdicts, new CacheWarmupDelay(hubCache, edgeStates, ticker)));
        beans.bind(
                "dependents", new DependentsBean(hubCache, placements.policyMatches(), copies, new EdgeSecretIndex()));
        TeamAccessBean teamAccess = new TeamAccessBean(hubCache.id(), copies);
        beans.bind("teamAccess", teamAccess);
        beans.bind(
                "delivery",
                new DeliveryBean(
                        hubCache,
                        copies,
                        restoreGuard,
                        plannerInputs,
                        teamAccess,
                        deliveryRecorder,
                        ticker,
                        edges,
                        deliveryMeters));
    }

    /** Registers the beans of probe.yaml, edge-ledger.yaml and edge-namespaces.yaml. */
    void installEdgeBeans(Registry beans, EdgeReconcilers edges) {
        beans.bind("edges", new EdgeBean(hubCache, edgeStates, edges));
        beans.bind("edgeLedger", new EdgeLedgerBean(hubCache, placements, copies, edgeStates, writeFreeze, edges));
        beans.bind("edgeNamespaces", new EdgeNamespaceBean(hubCache, copies, edgeStates, writeFreeze, edges));
    }

    PushWriter newPushWriter(EdgeReconcilers edges) {
        return new PushWriter(hubCache, edgeStates, restoreGuard, edges);
    }

    private static String readUtf8(Resource file) throws IOException {
        try (InputStream in = file.getInputStream()) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
