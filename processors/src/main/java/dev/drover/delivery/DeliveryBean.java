package dev.drover.delivery;

import dev.drover.camel.contract.Headers;
import dev.drover.camel.queue.QueueConsumer;
import dev.drover.core.CopyKey;
import dev.drover.core.Ticker;
import dev.drover.core.copy.DesiredState;
import dev.drover.delivery.DeliveryRecorder.ReconcileResult;
import dev.drover.delivery.rules.Action;
import dev.drover.delivery.rules.Action.Need;
import dev.drover.delivery.rules.ActionPlanner;
import dev.drover.delivery.rules.PlannerInput;
import dev.drover.delivery.rules.RequestOutcome;
import dev.drover.delivery.rules.TeamAccess;
import dev.drover.ledger.Ledger;
import dev.drover.state.CopyIndex;
import dev.drover.state.CopyState;
import dev.drover.state.HubQueries;
import dev.drover.state.RestoreGuard;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.camel.Exchange;
import org.apache.camel.Header;
import org.apache.camel.Message;

/** The Camel bean {@code delivery}, which plans the next action for a copy and records the result of that action. */
public final class DeliveryBean {
    private static final String PLANNED = "DroverDecided";

    private static final String RAISE_DUE = "DroverRaiseDue";

    private static final String COUNT_RECORDED = "DroverCountRecorded";

    private record Planned(DesiredState desired, PlannerInput input, Action action) {}

    private final CopyIndex copies;
    private final RestoreGuard restoreGuard;
    private final ActionPlanner planner;
    private final PlannerInputBuilder plannerInputs;
    private final TeamAccessBean teamAccess;
    private final DeliveryRecorder recorder;
    private final PropagationTimer propagationTimer;
    private final DeliveryMeters meters;
    private final EdgeWriter edges;

    public DeliveryBean(
            HubQueries hub,
            CopyIndex copies,
            RestoreGuard restoreGuard,
            PlannerInputBuilder plannerInputs,
            TeamAccessBean teamAccess,
            DeliveryRecorder recorder,
            Ticker ticker,
            EdgeWriter edges,
            DeliveryMeters meters) {
        this.edges = edges;
        this.meters = meters;
        this.copies = copies;
        this.restoreGuard = restoreGuard;
        this.planner = new ActionPlanner(hub.id());
        this.plannerInputs = plannerInputs;
        this.teamAccess = teamAccess;
        this.recorder = recorder;
        this.propagationTimer = new PropagationTimer(ticker);
    }

    /** Turns the desired state in the body into an action, and notes whether the hub's counter must rise first. */
    public void planAction(Exchange exchange) {
        Message message = exchange.getMessage();
        CopyKey key = Headers.copy(exchange);
        DesiredState desired = message.getBody(DesiredState.class);
        CopyState copy = copies.track(key);
        PlannerInput input = plannerInputs.of(key, copy, desired);
        Action action = planner.decide(key.object(), desired, input);
        if (TeamAccess.concerns(key.object(), desired)) {
            action = teamAccess.of(key).limit(key.object(), desired, action, input.observed());
        }
        exchange.setProperty(PLANNED, new Planned(desired, input, action));
        exchange.setProperty(RAISE_DUE, restoreGuard.isDue() && sendsChange(copy, desired, action));
        message.setHeader(Headers.DESIRED, desired);
        Headers.setCase(message, action);
        message.setBody(action);
    }

    /** Whether an action takes a hub change to the edge or its ledger. A drift correction repeats an earlier change. */
    private static boolean sendsChange(CopyState copy, DesiredState desired, Action action) {
        boolean isRepair = desired instanceof DesiredState.Put
                && copy.delivery().repairsOf(desired).isPresent();
        return action instanceof Action.Wait wait
                ? wait.need() == Need.JOB_RECORD
                : action instanceof Action.Write && !isRepair;
    }

    /** Asks for the hub's counter to be written to the edge's ledger. Returns whether the edge must be queued. */
    public boolean requestLedgerWrite(Exchange exchange) {
        CompletableFuture<Void> recorded =
                edges.awaitCounterInLedger(Headers.copy(exchange).edge());
        exchange.setProperty(COUNT_RECORDED, recorded);
        return !recorded.isDone();
    }

    /** Keeps the action as the body once the ledger has the counter. If that write fails, the body is an outcome. */
    public CompletableFuture<Object> awaitLedgerWrite(Exchange exchange) {
        Message message = exchange.getMessage();
        CompletableFuture<?> recorded = exchange.getProperty(COUNT_RECORDED, CompletableFuture.class);
        return recorded.handle((done, failure) -> {
            if (failure == null) {
                return message.getBody();
            }
            RequestOutcome outcome = new RequestOutcome.PrerequisiteMissing(Need.TIME, Ledger.writeProblem(failure));
            Headers.setCase(message, outcome);
            return outcome;
        });
    }

    /** Counts the request that has just ended in the metrics. */
    public void countRequest(Exchange exchange) {
        meters.countRequest(
                Headers.wireName(exchange.getProperty(PLANNED, Planned.class).action()),
                Headers.wireName(exchange.getMessage().getBody()));
    }

    /** Records the action, with the outcome in the body if a request was made, and sets the headers for the requeue. */
    public void recordOutcome(Exchange exchange) {
        Message message = exchange.getMessage();
        Planned planned = exchange.getProperty(PLANNED, Planned.class);
        RequestOutcome outcome = message.getBody() instanceof RequestOutcome result ? result : null;
        ReconcileResult result =
                recorder.record(Headers.copy(exchange), planned.desired(), planned.input(), planned.action(), outcome);
        long dueAt = exchange.getProperty(QueueConsumer.DUE_AT, Long.class);
        propagationTimer
                .record(Headers.copy(exchange), dueAt, planned.desired(), planned.action(), outcome)
                .ifPresent(meters::recordPropagation);
        describe(message, result);
    }

    /** Sets the headers and the body that {@code direct:drover-requeue} expects. */
    public static void describe(Message message, ReconcileResult result) {
        Headers.setCase(message, result.requeue());
        if (result.need() != null) {
            Headers.setCase(message, result.need());
        }
        message.setBody(message.getHeader(Headers.COPY));
    }

    /** Returns the Namespace that a copy waits for, to be queued. */
    public List<CopyKey> requireNamespace(@Header(Headers.COPY) CopyKey copy) {
        NamespaceFirstRule.requireNamespace(copies, copy);
        return List.of(copy.namespace());
    }

    public List<CopyKey> waitingFor(CopyKey namespace) {
        return NamespaceFirstRule.unblockedBy(copies, namespace);
    }
}
