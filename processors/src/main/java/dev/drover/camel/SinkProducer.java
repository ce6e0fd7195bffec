package dev.drover.camel;

import dev.drover.camel.contract.Headers;
import dev.drover.core.DroverException;
import dev.drover.kamelet.KameletRuntime;
import dev.drover.kamelet.RouteOwnerId;
import dev.drover.kamelet.SinkException;
import dev.drover.kamelet.SinkObject;
import dev.drover.kamelet.SinkResult;
import dev.drover.state.ChangeEvent;
import java.time.Duration;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.support.DefaultProducer;

/**
 * The producer of {@code apply:} for a user's route: writes the map in the body under an owner id. It blocks the
 * route's own thread, so that the route's later steps cannot hold up a thread that the pipeline needs.
 */
final class SinkProducer extends DefaultProducer {
    /** The edge is blank if each message names its own. */
    record Options(boolean isToEdge, RouteOwnerId owner, String edge, Duration timeout) {}

    private final KameletRuntime runtime;
    private final Options options;

    SinkProducer(Endpoint endpoint, Options options) {
        super(endpoint);
        this.runtime = KameletRuntimeService.of(endpoint.getCamelContext()).runtime();
        this.options = options;
    }

    @Override
    public void process(Exchange exchange) {
        Message message = exchange.getMessage();
        try {
            message.setHeader(Headers.OUTCOME, send(message).word());
        } catch (SinkException e) {
            message.setHeader(Headers.OUTCOME, e.reason().text());
            throw e;
        }
    }

    /** A source can be joined straight to a sink, so its messages that carry no object pass. */
    private SinkResult send(Message message) {
        boolean isDeleted = message.getHeader(Headers.DELETED, false, Boolean.class);
        if (ChangeEvent.Type.LISTED.name().equals(message.getHeader(Headers.EVENT))
                || (isDeleted && !options.isToEdge())) {
            return SinkResult.UNCHANGED;
        }
        SinkObject sinkObject = SinkObject.of(message.getBody());
        if (!options.isToEdge()) {
            return runtime.statusSink().write(options.owner(), sinkObject, options.timeout());
        }
        String edge = options.edge().isBlank() ? message.getHeader(Headers.EDGE, String.class) : options.edge();
        if (edge == null || edge.isBlank()) {
            throw new DroverException("edge-sink needs the parameter edge, or the header " + Headers.EDGE);
        }
        return isDeleted
                ? runtime.edgeSink().remove(edge, options.owner(), sinkObject, options.timeout())
                : runtime.edgeSink().put(edge, options.owner(), sinkObject, options.timeout());
    }
}
