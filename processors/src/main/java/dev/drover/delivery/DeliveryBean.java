package dev.drover.delivery;

import dev.drover.camel.contract.Headers;
import dev.drover.camel.queue.QueueConsumer;
import dev.drover.core.CopyKey;
import dev.drover.core.Ticker;
import dev.drover.core.copy.DesiredState;
import dev.drover.delivery.rules.Action;
import dev.drover.delivery.rules.ActionPlanner;
import dev.drover.delivery.rules.PlannerInput;
import dev.drover.delivery.rules.RequestOutcome;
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

/** The bean {@code delivery}: decides an action for an order, and records what it came to. */
public final class DeliveryBean {
    private static final String DECIDED = "DroverDecided";

    private static final String RAISE_DUE = "DroverRaiseDue";

    private static final String COUNT_RECORDED = "DroverCountRecorded";

    private record Decided(DesiredState order, PlannerInput sight, Action action) {}

    private final CopyIndex copies;
    private final RestoreGuard restoreGuard;
    private final ActionPlanner planner;
    private final PlannerInputBuilder plannerInputs;
    private final DeliveryRecorder recorder;
    private final PropagationTimer propagationTimer;
    private final DeliveryMeters meters;
    private final EdgeWriter edges;

    public DeliveryBean(
            HubQueries hub,
            CopyIndex copies,
            RestoreGuard restoreGuard,
            PlannerInputBuilder plannerInputs,
            DeliveryRecorder deliveryRecorder,
            Ticker ticker,
            EdgeWriter edges,
            DeliveryMeters meters) {
        this.edges = edges;
        this.meters = meters;
        this.copies = copies;
        this.restoreGuard = restoreGuard;
        this.planner = new ActionPlanner(hub.id());
        this.plannerInputs = plannerInputs;
        this.recorder = deliveryRecorder;
        this.propagationTimer = new PropagationTimer(ticker);
    }

    /** Turns an order into an action, and says whether the hub's counter must rise before a write. */
    public void planAction(Exchange exchange) {
        Message message = exchange.getMessage();
        CopyKey key = Headers.copy(exchange);
        DesiredState desired = message.getBody(DesiredState.class);
        CopyState copy = copies.track(key);
        PlannerInput input = plannerInputs.of(key, copy, desired);
        Action action = planner.decide(key.object(), desired, input);
        exchange.setProperty(DECIDED, new Decided(desired, input, action));
        exchange.setProperty(RAISE_DUE, restoreGuard.isDue() && sendsChange(copy, desired, action));
        message.setHeader(Headers.DESIRED, desired);
        Headers.setCase(message, action);
        message.setBody(action);
    }

    /** Whether an action takes a change of the hub to the edge or its ledger. A repair only repeats an earlier one. */
    private static boolean sendsChange(CopyState copy, DesiredState desired, Action action) {
        boolean isRepair = desired instanceof DesiredState.Put
                && copy.progress().repairsOf(desired).isPresent();
        return action instanceof Action.Wait wait
                ? wait.need() == Action.Need.JOB_RECORD
                : action instanceof Action.Write && !isRepair;
    }

    /** Asks the edge's ledger to take the hub's count, and says whether the edges route has to write it for that. */
    public boolean requestLedgerWrite(Exchange exchange) {
        CompletableFuture<Void> recorded =
                edges.recordCount(Headers.copy(exchange).edge());
        exchange.setProperty(COUNT_RECORDED, recorded);
        return !recorded.isDone();
    }

    /** Passes the action on once the edge's ledger has the count. If it cannot take it, the body is an outcome. */
    public CompletableFuture<Object> awaitLedgerWrite(Exchange exchange) {
        Message message = exchange.getMessage();
        CompletableFuture<?> recorded = exchange.getProperty(COUNT_RECORDED, CompletableFuture.class);
        return recorded.handle((done, failure) -> {
            if (failure == null) {
                return message.getBody();
            }
            RequestOutcome outcome = new RequestOutcome.Lacking(Action.Need.TIME, Ledger.unwritable(failure));
            Headers.setCase(message, outcome);
            return outcome;
        });
    }

    /** Counts a request that has ended. */
    public void countRequest(Exchange exchange) {
        meters.requested(
                Headers.wireName(exchange.getProperty(DECIDED, Decided.class).action()),
                Headers.wireName(exchange.getMessage().getBody()));
    }

    /** Takes the outcome of a call from the body, and says in headers what follows. */
    public void recordOutcome(Exchange exchange) {
        Message message = exchange.getMessage();
        Decided decided = exchange.getProperty(DECIDED, Decided.class);
        RequestOutcome outcome = message.getBody() instanceof RequestOutcome result ? result : null;
        DeliveryRecorder.Sequel sequel =
                recorder.record(Headers.copy(exchange), decided.order(), decided.sight(), decided.action(), outcome);
        long dueAt = exchange.getProperty(QueueConsumer.DUE_AT, Long.class);
        propagationTimer
                .follow(Headers.copy(exchange), dueAt, decided.order(), decided.action(), outcome)
                .ifPresent(meters::arrived);
        describe(message, sequel);
    }

    /** For {@code direct:drover-requeue}. */
    public static void describe(Message message, DeliveryRecorder.Sequel sequel) {
        Headers.setCase(message, sequel.next());
        if (sequel.need() != null) {
            Headers.setCase(message, sequel.need());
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
