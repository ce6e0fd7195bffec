package dev.drover.camel;

import dev.drover.kube.Reply;
import dev.drover.mailbox.Errand;
import dev.drover.mailbox.Mailboxes;
import dev.drover.mailbox.Mailroom;
import dev.drover.mailbox.Postman;
import dev.drover.model.CopyKey;
import dev.drover.model.Order;
import dev.drover.store.Store;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.camel.Body;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Header;
import org.apache.camel.Message;

/** The bean {@code mailboxes}: the steps by which orders reach a pull edge's mailbox, and its reports come back. */
public final class MailboxBean {
    private static final String FAILED = "DroverFailed";

    private final Store store;
    private final Mailroom mailroom;

    private MailboxBean(Store store, Mailroom mailroom) {
        this.store = store;
        this.mailroom = mailroom;
    }

    /** Adds what {@code mailbox.yaml} names to a context that has the {@link Engine}. */
    public static void install(
            CamelContext context, Store store, Mailroom mailroom, Mailboxes mailboxes, Postman postman) {
        context.addComponent("mailbox", new MailboxComponent(store.ticker(), mailboxes.feed(), postman));
        context.getRegistry().bind("mailboxes", new MailboxBean(store, mailroom));
    }

    /** Takes an order, and says in headers what follows, as delivery does. */
    public void post(Exchange exchange) {
        Message message = exchange.getMessage();
        DeliveryBean.describe(message, mailroom.post(Headers.copy(exchange), message.getBody(Order.class)));
    }

    /** Returns the copies to look at again. */
    public List<CopyKey> collect(@Header(Headers.EDGE) String edge) {
        return mailroom.collect(edge);
    }

    public Duration nextLook(@Header(Headers.EDGE) String edge) {
        return mailroom.nextLook(edge);
    }

    /** Makes the body the writes that are due, and says in a header whether that is None, an Index or a Write. */
    public void dispatch(Exchange exchange) {
        Message message = exchange.getMessage();
        Mailroom.Round round = mailroom.dispatch(message.getHeader(Headers.EDGE, String.class));
        MailboxComponent.describe(message, round);
        boolean hasIndex = round.errands().stream().anyMatch(Errand.PutIndex.class::isInstance);
        message.setHeader(Headers.NEXT, round.errands().isEmpty() ? "None" : hasIndex ? "Index" : "Write");
        exchange.setProperty(FAILED, new AtomicBoolean());
    }

    /** Gives the index among these writes the hub's count as it is after the raise. */
    public List<Errand> stampIndex(@Header(Headers.EDGE) String edge, @Body List<Errand> errands) {
        return errands.stream()
                .map(errand -> mailroom.withPresentCount(edge, errand))
                .toList();
    }

    /** Takes the hub's answer to a write, and returns the copies whose problem it changes. */
    public List<CopyKey> record(Exchange exchange) {
        Errand errand = exchange.getProperty(MailboxComponent.ERRAND, Errand.class);
        Reply reply = exchange.getMessage().getBody(Reply.class);
        // The hub's watch takes a moment to show what has been built.
        if (!reply.isOk() || errand instanceof Errand.Build) {
            exchange.getProperty(FAILED, AtomicBoolean.class).set(true);
        }
        return mailroom.record(exchange.getMessage().getHeader(Headers.EDGE, String.class), errand, reply);
    }

    public boolean mustRest(Exchange exchange) {
        return exchange.getProperty(FAILED, AtomicBoolean.class).get();
    }

    /** Returns the copies that are to show that the counter could not be raised. */
    public List<CopyKey> withhold(Exchange exchange) {
        return mailroom.obstruct(
                exchange.getMessage().getHeader(Headers.EDGE, String.class),
                SafeguardBean.unsaved(exchange.getProperty(Exchange.EXCEPTION_CAUGHT, Throwable.class)));
    }

    /** Returns the copies that no longer wait for a write that failed. */
    public List<CopyKey> settle(@Header(Headers.EDGE) String edge) {
        return store.hub().isPull(edge) ? mailroom.obstruct(edge, null) : List.of();
    }
}
