package dev.drover.camel;

import dev.drover.hub.PodNotes;
import dev.drover.hub.StatusDesk;
import dev.drover.hub.StatusWrite;
import dev.drover.hub.StatusWriter;
import dev.drover.model.FleetState;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Text;
import dev.drover.store.Rollouts;
import dev.drover.store.Selections;
import dev.drover.store.StatusControllers;
import dev.drover.store.Store;
import java.time.Clock;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.apache.camel.Exchange;
import org.apache.camel.Header;
import org.apache.camel.Message;

/** The bean {@code status}: from a key to the write that its status needs, if any. */
public final class StatusBean {
    /** The exchange property with the write that {@link #fold} decided on. */
    static final String WRITE = "DroverStatusWrite";

    private final Store store;
    private final StatusDesk desk;
    private final StatusWriter writer;

    StatusBean(
            Store store,
            StatusWriter writer,
            FleetState fleet,
            PodNotes pods,
            Rollouts rollouts,
            Clock clock,
            Duration unreachableAfter,
            Predicate<String> isLoadedRoute) {
        this.store = store;
        this.writer = writer;
        this.desk = new StatusDesk(store, writer, fleet, pods, rollouts, clock, unreachableAfter, isLoadedRoute);
    }

    /** The policies whose status tells of an object, or did until now. */
    public Set<ObjectKey> policiesOf(@Header(Headers.OBJECT) ObjectKey object) {
        Selections selections = store.demand().selections();
        Set<ObjectKey> policies = new HashSet<>(selections.of(object).policyKeys());
        policies.addAll(selections.takeShrunk());
        if (object.is(Kind.EDGE)) { // Its problems are those of copies that stay behind, which policies list too.
            store.hub().policies().values().stream()
                    .filter(policy -> store.demand().choice(policy).edges().contains(object.name()))
                    .forEach(policy -> policies.add(policy.key()));
        }
        return policies;
    }

    public ObjectKey edgeCluster(@Header(Headers.EDGE) String edge) {
        return ObjectKey.ofEdge(edge);
    }

    /** The objects whose status may have changed hands, if this is the ConfigMap that lists the hub's controllers. */
    public List<ObjectKey> concernedByControllerList(ObjectKey configMap) {
        return configMap.equals(StatusControllers.CONFIG_MAP)
                ? StatusControllers.concernedByEdit(store.hub())
                : List.of();
    }

    /**
     * Says in a header whether to do nothing (None), Wait, Recheck, Write or Yield. For Recheck, another header says
     * when. For the last two, the body says what.
     */
    public void fold(Exchange exchange) {
        Message message = exchange.getMessage();
        ObjectKey key = message.getBody(ObjectKey.class);
        StatusDesk.Decision decision = desk.decide(key);
        message.setHeader(Headers.OBJECT, key);
        message.setHeader(Headers.STATUS, Headers.caseOf(decision));
        if (decision instanceof StatusDesk.Decision.Write write) {
            exchange.setProperty(WRITE, write);
            message.setBody(write.write());
        } else if (decision instanceof StatusDesk.Decision.Yield yielding) {
            message.setBody(yielding);
        } else if (decision instanceof StatusDesk.Decision.Recheck recheck) {
            message.setHeader(Headers.DELAY, recheck.delay());
        }
    }

    /** Lists a controller of the hub in the ConfigMap of such controllers. Returns the outcome's name. */
    public CompletableFuture<String> listController(StatusDesk.Decision.Yield yielding) {
        return writer.amend(yielding.listing(), Duration.ofSeconds(30))
                .thenApply(result -> result.verdict().name());
    }

    /** Whether this is a user's kind that the hub's ledger does not have yet. */
    public boolean isFirstOfKind(StatusWrite write) {
        Kind kind = write.object().key().kind();
        return !writer.isNoted(kind) && !store.hub().dialects().reportingKinds().contains(kind);
    }

    public CompletableFuture<StatusWrite> noteKind(StatusWrite write) {
        return writer.note(write.object().key().kind()).thenApply(noted -> write);
    }

    /** Remembers the hub's answer, and returns what to say of it if it was a refusal. */
    public String record(Exchange exchange) {
        StatusWriter.Result result = exchange.getMessage().getBody(StatusWriter.Result.class);
        StatusDesk.Decision.Write decided = exchange.getProperty(WRITE, StatusDesk.Decision.Write.class);
        desk.record(decided, result);
        StatusWrite write = decided.write();
        return Text.oneLine(
                "The hub did not take the status of " + write.object().key() + ": " + result.detail());
    }
}
