package dev.drover.camel;

import dev.drover.edge.EdgeWriter;
import dev.drover.kube.Ledger;
import dev.drover.model.CopyKey;
import dev.drover.model.Order;
import dev.drover.plan.Action;
import dev.drover.plan.Outcome;
import dev.drover.plan.Planner;
import dev.drover.plan.Sight;
import dev.drover.store.Copy;
import dev.drover.store.Deliveries;
import dev.drover.store.Latencies;
import dev.drover.store.Sights;
import dev.drover.store.Store;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.camel.Exchange;
import org.apache.camel.Message;

/** The bean {@code delivery}: decides an action for an order, and records what it came to. */
public final class DeliveryBean {
    private static final String DECIDED = "DroverDecided";

    private static final String RAISE_DUE = "DroverRaiseDue";

    private static final String COUNT_RECORDED = "DroverCountRecorded";

    private record Decided(Order order, Sight sight, Action action) {}

    private final Store store;
    private final Planner planner;
    private final Sights sights;
    private final Deliveries deliveries;
    private final Latencies latencies;
    private final DeliveryMeters meters;
    private final EdgeWriter edges;

    DeliveryBean(Store store, EdgeWriter edges, DeliveryMeters meters) {
        this.edges = edges;
        this.meters = meters;
        this.store = store;
        this.planner = new Planner(store.hubId());
        this.sights = new Sights(store);
        this.deliveries = new Deliveries(store);
        this.latencies = new Latencies(store.ticker());
    }

    /** Turns an order into an action, and says whether the hub's counter must rise before a write. */
    public void decide(Exchange exchange) {
        Message message = exchange.getMessage();
        CopyKey key = Headers.copy(exchange);
        Order order = message.getBody(Order.class);
        Copy copy = store.copies().track(key);
        Sight sight = sights.of(key, copy, order);
        Action action = planner.decide(key.object(), order, sight);
        exchange.setProperty(DECIDED, new Decided(order, sight, action));
        exchange.setProperty(RAISE_DUE, store.counter().isDue() && sendsChange(copy, order, action));
        message.setHeader(Headers.ORDER, order);
        message.setHeader(Headers.ACTION, Headers.caseOf(action));
        message.setBody(action);
    }

    /** Whether an action takes a change of the hub to the edge or its ledger. A repair only repeats an earlier one. */
    private static boolean sendsChange(Copy copy, Order order, Action action) {
        boolean isRepair =
                order instanceof Order.Put && copy.progress().repairsOf(order).isPresent();
        return action instanceof Action.Wait wait
                ? wait.need() == Action.Need.INTENT
                : action instanceof Action.Write && !isRepair;
    }

    /** Asks the edge's ledger to take the hub's count, and says whether the edges route has to write it for that. */
    public boolean askLedgerForCount(Exchange exchange) {
        CompletableFuture<Void> recorded =
                edges.recordCount(Headers.copy(exchange).edge());
        exchange.setProperty(COUNT_RECORDED, recorded);
        return !recorded.isDone();
    }

    /** Passes the action on once the edge's ledger has the count. If it cannot take it, the body is an outcome. */
    public CompletableFuture<Object> awaitLedger(Exchange exchange) {
        Message message = exchange.getMessage();
        CompletableFuture<?> recorded = exchange.getProperty(COUNT_RECORDED, CompletableFuture.class);
        return recorded.handle((done, failure) -> {
            if (failure == null) {
                return message.getBody();
            }
            Outcome outcome = new Outcome.Lacking(Action.Need.TIME, Ledger.unwritable(failure));
            message.setHeader(Headers.OUTCOME, Headers.caseOf(outcome));
            return outcome;
        });
    }

    /** Counts a request that has ended. */
    public void count(Message message) {
        meters.requested(
                message.getHeader(Headers.ACTION, String.class), message.getHeader(Headers.OUTCOME, String.class));
    }

    /** Takes the outcome of a call from the body, and says in headers what follows. */
    public void record(Exchange exchange) {
        Message message = exchange.getMessage();
        Decided decided = exchange.getProperty(DECIDED, Decided.class);
        Outcome outcome = message.getBody() instanceof Outcome result ? result : null;
        Deliveries.Sequel sequel =
                deliveries.record(Headers.copy(exchange), decided.order(), decided.sight(), decided.action(), outcome);
        long dueAt = exchange.getProperty(QueueConsumer.DUE_AT, Long.class);
        latencies
                .follow(Headers.copy(exchange), dueAt, decided.order(), decided.action(), outcome)
                .ifPresent(meters::arrived);
        describe(message, sequel);
    }

    /** For {@code direct:follow-up}. */
    static void describe(Message message, Deliveries.Sequel sequel) {
        message.setHeader(Headers.NEXT, sequel.next().name());
        message.setHeader(
                Headers.NEED, sequel.need() == null ? "NOTHING" : sequel.need().name());
        message.setBody(message.getHeader(Headers.COPY));
    }

    public List<CopyKey> waitingFor(CopyKey namespace) {
        return deliveries.waitingFor(namespace);
    }
}
