package dev.drover.app;

import dev.drover.core.Ticker;
import dev.drover.delivery.DeliveryRecorder;
import dev.drover.delivery.PlannerInputBuilder;
import dev.drover.edge.EdgeConnections;
import dev.drover.edge.EdgeHealthTracker;
import dev.drover.edge.EdgeLedger;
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
import dev.drover.placement.PlacementIndex;
import dev.drover.placement.PreviousPolicies;
import dev.drover.placement.VerdictResolver;
import dev.drover.spi.DialectSet;
import dev.drover.state.CopyIndex;
import dev.drover.state.EdgeLocalCache;
import dev.drover.state.EdgeStateIndex;
import dev.drover.state.HubCache;
import dev.drover.state.JobRunIndex;
import dev.drover.state.RestoreGuard;
import dev.drover.state.WriteFreeze;
import java.time.Duration;
import java.util.Map;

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
        this.previousPolicies = new PreviousPolicies(hubCache, copies);
        this.verdicts = new VerdictResolver(hubCache, placements, copies, edgeStates, previousPolicies, ticker);
        this.plannerInputs = new PlannerInputBuilder(hubCache, copies, edgeStates, jobRuns, ticker);
        this.deliveryRecorder = new DeliveryRecorder(copies, jobRuns, ticker);
    }

    /** For the pipeline or the agent, which each call it once. */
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
}
