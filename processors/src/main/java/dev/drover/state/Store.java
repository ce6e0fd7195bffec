package dev.drover.state;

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
import dev.drover.gate.Gate;
import dev.drover.gate.GateChain;
import dev.drover.gate.SuspendGate;
import dev.drover.kube.config.CredentialCommand;
import dev.drover.kube.http.KubeClientFactory;
import dev.drover.placement.PlacementIndex;
import dev.drover.placement.PreviousPolicies;
import dev.drover.placement.VerdictResolver;
import dev.drover.report.ReportBuilder;
import dev.drover.rollout.RolloutGate;
import dev.drover.rollout.RolloutReconciler;
import dev.drover.safety.BrakeGate;
import dev.drover.safety.DeletionConfirmationGate;
import dev.drover.safety.PendingDeletionBuilder;
import dev.drover.safety.PendingWithdrawals;
import dev.drover.safety.rules.DeletionBrake;
import dev.drover.spi.DialectSet;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Constructs each cache, and each collaborator that several features share, once for one term as leader. */
public final class Store {
    /** How careful the operator has asked Drover to be. */
    public record Caution(boolean isObserving, DeletionBrake.Limits limits) {}

    private final HubCache hubCache;
    private final PlacementIndex placements;
    private final CopyIndex copies;
    private final EdgeStateIndex edgeStates;
    private final JobRunIndex jobRuns;
    private final EdgeLocalCache edgeLocalCache;
    private final RestoreGuard restoreGuard;
    private final WriteFreeze writeFreeze;
    private final BrakeState brakeState;
    private final ReportBuilder reports;
    private final PreviousPolicies previousPolicies;
    private final VerdictResolver verdicts;
    private final RolloutReconciler rollouts;
    private final GateChain gates;
    private final PendingWithdrawals pendingWithdrawals;
    private final Clock clock;
    private final BrakeGate brakeGate;
    private final DeletionConfirmationGate confirmationGate;
    private final PlannerInputBuilder plannerInputs;
    private final DeliveryRecorder deliveryRecorder;
    private final Ticker ticker;

    public Store(String hubId, Caution caution, DialectSet dialects, Ticker ticker) {
        this(hubId, caution, dialects, ticker, Clock.systemUTC(), List.of());
    }

    /** A test can set the time of day, and add gates. */
    public Store(
            String hubId, Caution caution, DialectSet dialects, Ticker ticker, Clock clock, List<Gate> extraGates) {
        this.ticker = ticker;
        this.clock = clock;
        this.hubCache = new HubCache(hubId, dialects);
        this.copies = new CopyIndex();
        this.placements = new PlacementIndex(hubCache, copies);
        this.edgeStates = new EdgeStateIndex(ticker);
        this.jobRuns = new JobRunIndex();
        this.edgeLocalCache = new EdgeLocalCache();
        this.restoreGuard = new RestoreGuard(hubCache);
        this.writeFreeze = new WriteFreeze(caution.isObserving(), restoreGuard);
        this.brakeState = new BrakeState(caution.limits());
        this.reports = new ReportBuilder(hubCache, placements, copies, edgeStates, jobRuns, restoreGuard, brakeState);
        this.previousPolicies = new PreviousPolicies(hubCache, copies);
        this.verdicts = new VerdictResolver(hubCache, placements, copies, edgeStates, previousPolicies, ticker);
        this.rollouts =
                new RolloutReconciler(hubCache, placements, copies, edgeStates, reports, previousPolicies, ticker);
        // A new gate is one more line here. The brake comes after these gates, and counts no deletion that they pause.
        GateChain beforeBrake = new GateChain(List.of(
                        new SuspendGate(hubCache, copies, writeFreeze, previousPolicies),
                        new RolloutGate(hubCache, placements, copies, previousPolicies, rollouts)))
                .then(extraGates);
        this.brakeGate = new BrakeGate(
                placements,
                copies,
                edgeStates,
                brakeState,
                new PendingDeletionBuilder(hubCache, copies, verdicts, beforeBrake),
                ticker,
                clock);
        this.confirmationGate = new DeletionConfirmationGate(hubCache, placements, copies, edgeStates, jobRuns, ticker);
        this.gates = beforeBrake.then(List.of(brakeGate, confirmationGate));
        this.pendingWithdrawals =
                new PendingWithdrawals(hubCache, placements, copies, edgeStates, previousPolicies, gates);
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

    public HubCache hubCache() {
        return hubCache;
    }

    public PlacementIndex placements() {
        return placements;
    }

    public CopyIndex copies() {
        return copies;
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

    public BrakeState brakeState() {
        return brakeState;
    }

    public ReportBuilder reports() {
        return reports;
    }

    public PreviousPolicies previousPolicies() {
        return previousPolicies;
    }

    public VerdictResolver verdicts() {
        return verdicts;
    }

    public RolloutReconciler rollouts() {
        return rollouts;
    }

    public GateChain gates() {
        return gates;
    }

    public PendingWithdrawals pendingWithdrawals() {
        return pendingWithdrawals;
    }

    public Clock clock() {
        return clock;
    }

    public BrakeGate brakeGate() {
        return brakeGate;
    }

    public DeletionConfirmationGate confirmationGate() {
        return confirmationGate;
    }

    public PlannerInputBuilder plannerInputs() {
        return plannerInputs;
    }

    public DeliveryRecorder deliveryRecorder() {
        return deliveryRecorder;
    }

    public Ticker ticker() {
        return ticker;
    }
}
