package dev.drover.state;

import dev.drover.app.DeliveryWiring;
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
import java.time.Clock;
import java.util.List;

/** Constructs each cache, and each collaborator that several features share, once for one term as leader. */
public final class Store extends DeliveryWiring {
    /** How careful the operator has asked Drover to be. */
    public record Caution(boolean isObserving, DeletionBrake.Limits limits) {}

    private final BrakeState brakeState;
    private final ReportBuilder reports;
    private final RolloutReconciler rollouts;
    private final GateChain gates;
    private final PendingWithdrawals pendingWithdrawals;
    private final Clock clock;
    private final BrakeGate brakeGate;
    private final DeletionConfirmationGate confirmationGate;

    public Store(String hubId, Caution caution, DialectSet dialects, Ticker ticker) {
        this(hubId, caution, dialects, ticker, Clock.systemUTC(), List.of());
    }

    /** A test can set the time of day, and add gates. */
    public Store(
            String hubId, Caution caution, DialectSet dialects, Ticker ticker, Clock clock, List<Gate> extraGates) {
        super(hubId, caution.isObserving(), dialects, ticker);
        this.clock = clock;
        this.brakeState = new BrakeState(caution.limits());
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

    public BrakeState brakeState() {
        return brakeState;
    }

    public ReportBuilder reports() {
        return reports;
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
}
