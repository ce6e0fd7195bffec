package dev.drover.pull.hub;

import dev.drover.camel.contract.Headers;
import dev.drover.core.CopyKey;
import dev.drover.core.HeaderCases;
import dev.drover.core.TransportType;
import dev.drover.core.copy.DesiredState;
import dev.drover.delivery.DeliveryBean;
import dev.drover.kube.http.ApiResponse;
import dev.drover.pull.format.MailboxWrite;
import dev.drover.safety.SafeguardBean;
import dev.drover.state.HubQueries;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.camel.Body;
import org.apache.camel.Exchange;
import org.apache.camel.Header;
import org.apache.camel.Message;

/** The bean {@code mailboxes}: the steps by which orders reach a pull edge's mailbox, and its reports come back. */
public final class MailboxBean {
    private static final String FAILED = "DroverFailed";

    @HeaderCases("DroverMailboxDue")
    private enum Due {
        NOTHING,
        WORKS,
        INDEX
    }

    private final HubQueries hub;
    private final PullTransport pullTransport;

    public MailboxBean(HubQueries hub, PullTransport pullTransport) {
        this.hub = hub;
        this.pullTransport = pullTransport;
    }

    /** Makes the writes that are due the body, and the pause before the next ones a header. */
    public static void describe(Message message, PullTransport.Round round) {
        message.setBody(round.errands());
        message.setHeader(Headers.DELAY, round.pause().orElse(null));
    }

    /** Takes an order, and says in headers what follows, as delivery does. */
    public void post(Exchange exchange) {
        Message message = exchange.getMessage();
        DeliveryBean.describe(message, pullTransport.post(Headers.copy(exchange), message.getBody(DesiredState.class)));
    }

    /** Returns the copies to look at again. */
    public List<CopyKey> collect(@Header(Headers.EDGE) String edge) {
        return pullTransport.collect(edge);
    }

    public Duration nextLook(@Header(Headers.EDGE) String edge) {
        return pullTransport.nextLook(edge);
    }

    /** Makes the body the writes that are due, and says in a header whether that is None, an Index or a Write. */
    public void dispatch(Exchange exchange) {
        Message message = exchange.getMessage();
        PullTransport.Round round = pullTransport.dispatch(message.getHeader(Headers.EDGE, String.class));
        describe(message, round);
        boolean hasIndex = round.errands().stream().anyMatch(MailboxWrite.PutIndex.class::isInstance);
        Headers.setCase(message, round.errands().isEmpty() ? Due.NOTHING : hasIndex ? Due.INDEX : Due.WORKS);
        exchange.setProperty(FAILED, new AtomicBoolean());
    }

    /** Gives the index among these writes the hub's count as it is after the raise. */
    public List<MailboxWrite> stampIndex(@Header(Headers.EDGE) String edge, @Body List<MailboxWrite> errands) {
        return errands.stream()
                .map(write -> pullTransport.withPresentCount(edge, write))
                .toList();
    }

    /** Takes the hub's answer to a write, and returns the copies whose problem it changes. */
    public List<CopyKey> record(Exchange exchange) {
        MailboxWrite write = exchange.getProperty(Headers.MAILBOX_WRITE, MailboxWrite.class);
        ApiResponse response = exchange.getMessage().getBody(ApiResponse.class);
        // The hub's watch takes a moment to show what has been built.
        if (!response.isOk() || write instanceof MailboxWrite.CreateResource) {
            exchange.getProperty(FAILED, AtomicBoolean.class).set(true);
        }
        return pullTransport.record(exchange.getMessage().getHeader(Headers.EDGE, String.class), write, response);
    }

    public boolean mustRest(Exchange exchange) {
        return exchange.getProperty(FAILED, AtomicBoolean.class).get();
    }

    /** Returns the copies that are to show that the counter could not be raised. */
    public List<CopyKey> withhold(Exchange exchange) {
        return pullTransport.obstruct(
                exchange.getMessage().getHeader(Headers.EDGE, String.class),
                SafeguardBean.unsaved(exchange.getProperty(Exchange.EXCEPTION_CAUGHT, Throwable.class)));
    }

    /** Returns the copies that no longer wait for a write that failed. */
    public List<CopyKey> settle(@Header(Headers.EDGE) String edge) {
        return hub.transport(edge) == TransportType.PULL ? pullTransport.obstruct(edge, null) : List.of();
    }
}
