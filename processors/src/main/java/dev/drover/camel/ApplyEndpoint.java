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
import org.apache.camel.CamelContext;
import org.apache.camel.Category;
import org.apache.camel.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.spi.Metadata;
import org.apache.camel.spi.UriEndpoint;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriPath;
import org.apache.camel.support.DefaultEndpoint;
import org.apache.camel.support.DefaultProducer;
import org.jspecify.annotations.Nullable;

/**
 * Writes to an edge or the hub. With an owner, it applies the map in the body and blocks. Without, it sends an internal
 * action of the pipeline asynchronously.
 */
@UriEndpoint(
        firstVersion = "0.1.0",
        scheme = "apply",
        title = "Drover Apply",
        syntax = "apply:target",
        producerOnly = true,
        generateConfigurer = false,
        category = Category.CLOUD)
public final class ApplyEndpoint extends DefaultEndpoint {
    static final String NO_OWNER = "a Drover sink needs the parameter owner, a name for what the route writes";

    /** What to write: an object on an edge, a status on the hub, an Event, or a hub object (for dialects). */
    @UriPath(enums = "edge,status,event,hub")
    @Metadata(required = true)
    private final String target;

    /** Take maps, and write them under this owner id. */
    @UriParam(javaType = "java.lang.String")
    private @Nullable RouteOwnerId owner;

    /** With an owner: the edge to write to, whatever the header DroverEdge says. */
    @UriParam
    private String edge = "";

    /** How long to wait for each of the server's answers. */
    @UriParam(defaultValue = "30s")
    private Duration timeout = Duration.ofSeconds(30);

    private final ApplyComponent.@Nullable Request request;

    ApplyEndpoint(String uri, ApplyComponent component, String target, ApplyComponent.@Nullable Request request) {
        super(uri, component);
        this.target = target;
        this.request = request;
    }

    /** Whether a route in this context writes status on the hub as this field manager. */
    public static boolean hasStatusSink(CamelContext context, String manager) {
        return context.getEndpoints().stream()
                .anyMatch(endpoint -> endpoint instanceof ApplyEndpoint sink
                        && !sink.target.equals("edge")
                        && sink.owner != null
                        && sink.owner.id().equals(manager));
    }

    public void setOwner(String name) {
        this.owner = RouteOwnerId.parse(name).orElse(null);
    }

    public void setEdge(String edge) {
        this.edge = edge;
    }

    public void setTimeout(Duration timeout) {
        this.timeout = timeout;
    }

    @Override
    public Producer createProducer() {
        if (owner != null) {
            return new SinkProducer(owner);
        }
        if (request == null) {
            throw new DroverException(NO_OWNER);
        }
        return new AsyncRequestProducer(this, message -> request.send(message, timeout));
    }

    @Override
    public Consumer createConsumer(Processor processor) {
        throw new DroverException("nothing comes from " + getEndpointBaseUri() + "; use it in a 'to'");
    }

    /**
     * The producer for a user's route: writes the map in the body under an owner id. It blocks the route's own thread,
     * so that the route's later steps cannot hold up a thread that the pipeline needs.
     */
    private final class SinkProducer extends DefaultProducer {
        private final KameletRuntime runtime =
                KameletRuntimeService.of(getCamelContext()).runtime();
        private final RouteOwnerId writer;

        SinkProducer(RouteOwnerId writer) {
            super(ApplyEndpoint.this);
            this.writer = writer;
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
            boolean isToEdge = target.equals("edge");
            if (ChangeEvent.Type.LISTED.name().equals(message.getHeader(Headers.EVENT)) || (isDeleted && !isToEdge)) {
                return SinkResult.UNCHANGED;
            }
            SinkObject sinkObject = SinkObject.of(message.getBody());
            if (!isToEdge) {
                return runtime.statusSink().write(writer, sinkObject, timeout);
            }
            String edgeName = edge.isBlank() ? message.getHeader(Headers.EDGE, String.class) : edge;
            if (edgeName == null || edgeName.isBlank()) {
                throw new DroverException("edge-sink needs the parameter edge, or the header " + Headers.EDGE);
            }
            return runtime.edgeSink().send(edgeName, writer, sinkObject, isDeleted, timeout);
        }
    }
}
