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
    protected final Ticker ticker;
    protected final HubCache hubCache;
    protected final CopyIndex copies;
    protected final PlacementIndex placements;
    protected final EdgeStateIndex edgeStates;
    protected final JobRunIndex jobRuns;
    protected final EdgeLocalCache edgeLocalCache;
    protected final RestoreGuard restoreGuard;
    protected final WriteFreeze writeFreeze;
    protected final PreviousPolicies previousPolicies;
    protected final VerdictResolver verdicts;
    protected final PlannerInputBuilder plannerInputs;
    protected final DeliveryRecorder deliveryRecorder;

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

    public Ticker ticker() {
        return ticker;
    }

    public HubCache hubCache() {
        return hubCache;
    }

    public CopyIndex copies() {
        return copies;
    }

    public PlacementIndex placements() {
        return placements;
    }

    public EdgeStateIndex edgeStates() {
        return edgeStates;
    }

    public JobRunIndex jobRuns() {
        return jobRuns;
    }

    public EdgeLocalCache edgeLocalCache() {
        return edgeLocalCache;
    }

    public RestoreGuard restoreGuard() {
        return restoreGuard;
    }

    public WriteFreeze writeFreeze() {
        return writeFreeze;
    }

    public PlannerInputBuilder plannerInputs() {
        return plannerInputs;
    }

    public DeliveryRecorder deliveryRecorder() {
        return deliveryRecorder;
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

    public PreviousPolicies previousPolicies() {
        return previousPolicies;
    }

    public VerdictResolver verdicts() {
        return verdicts;
    }
}
