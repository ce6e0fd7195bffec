package dev.drover.app;

import dev.drover.core.Ticker;
import dev.drover.gate.Gate;
import dev.drover.gate.GateChain;
import dev.drover.gate.SuspendGate;
import dev.drover.report.ReportBuilder;
import dev.drover.rollout.RolloutGate;
import dev.drover.rollout.RolloutReconciler;
import dev.drover.safety.BrakeGate;
import dev.drover.safety.DeletionConfirmationGate;
import dev.drover.safety.PendingDeletionBuilder;
import dev.drover.safety.PendingWithdrawals;
import dev.drover.safety.rules.DeletionBrake;
import dev.drover.spi.DialectSet;
import dev.drover.state.BrakeState;
import java.time.Clock;
import java.util.List;

/** Constructs each cache, and each collaborator that several features share, once for one term as leader. */
public final class HubWiring extends DeliveryWiring {
    /** How careful the operator has asked Drover to be. */
    public record SafetySettings(boolean isObserving, DeletionBrake.Limits limits) {}

    public final BrakeState brakeState;
    public final ReportBuilder reports;
    public final RolloutReconciler rollouts;
    public final GateChain gates;
    public final PendingWithdrawals pendingWithdrawals;
    public final Clock clock;
    public final BrakeGate brakeGate;
    public final DeletionConfirmationGate confirmationGate;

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
        this.reports = new ReportBuilder(hubCache, placements, copies, edgeStates, jobRuns, restoreGuard, brakeState);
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
    }
}
