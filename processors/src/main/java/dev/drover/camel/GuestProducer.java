package dev.drover.camel;

import dev.drover.guest.Guest;
import dev.drover.guest.Owner;
import dev.drover.guest.Parcel;
import dev.drover.guest.Receipt;
import dev.drover.guest.Refusal;
import dev.drover.model.DroverException;
import dev.drover.store.Event;
import java.time.Duration;
import java.util.Optional;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.support.DefaultProducer;

/**
 * What {@code apply:} does for a user's route: it writes a map under an owner id. It waits on the route's own thread,
 * so that the steps after it cannot hold up one that the pipeline needs.
 */
final class GuestProducer extends DefaultProducer {
    record Options(boolean isToEdge, Owner owner, Optional<String> edge, Duration timeout) {}

    private final Guest guest;
    private final Options options;

    GuestProducer(Endpoint endpoint, Options options) {
        super(endpoint);
        this.guest = GuestService.of(endpoint.getCamelContext()).guest();
        this.options = options;
    }

    @Override
    public void process(Exchange exchange) {
        Message message = exchange.getMessage();
        try {
            message.setHeader(Headers.OUTCOME, send(message).word());
        } catch (Refusal e) {
            message.setHeader(Headers.OUTCOME, e.reason().word());
            throw e;
        }
    }

    /** A source can be joined straight to a sink, so its messages that carry no object pass. */
    private Receipt send(Message message) {
        boolean isDeleted = message.getHeader(Headers.DELETED, false, Boolean.class);
        if (Event.Type.LISTED.name().equals(message.getHeader(Headers.EVENT)) || (isDeleted && !options.isToEdge())) {
            return Receipt.UNCHANGED;
        }
        Parcel parcel = Parcel.of(message.getBody());
        if (!options.isToEdge()) {
            return guest.statusSink().write(options.owner(), parcel, options.timeout());
        }
        String edge = options.edge()
                .or(() -> Optional.ofNullable(message.getHeader(Headers.EDGE, String.class)))
                .filter(name -> !name.isBlank())
                .orElseThrow(
                        () -> new DroverException("edge-sink needs the parameter edge, or the header " + Headers.EDGE));
        return isDeleted
                ? guest.edgeSink().remove(edge, options.owner(), parcel, options.timeout())
                : guest.edgeSink().put(edge, options.owner(), parcel, options.timeout());
    }
}
