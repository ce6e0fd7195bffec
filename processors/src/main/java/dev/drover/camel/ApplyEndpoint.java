package dev.drover.camel;

import dev.drover.core.DroverException;
import dev.drover.kamelet.RouteOwnerId;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.camel.AsyncCallback;
import org.apache.camel.CamelContext;
import org.apache.camel.Component;
import org.apache.camel.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.support.DefaultAsyncProducer;
import org.apache.camel.support.DefaultEndpoint;

/** With an owner, a sink for users' maps. Without, the pipeline's, for which no thread waits. */
public final class ApplyEndpoint extends DefaultEndpoint {
    public interface Call {
        CompletableFuture<Void> perform(Message message, Duration timeout);
    }

    static final String NO_OWNER = "a Drover sink needs the parameter owner, a name for what the route writes";

    private final boolean isToEdge;
    private final Optional<Call> pipeline;
    private Optional<RouteOwnerId> owner = Optional.empty();
    private Optional<String> edge = Optional.empty();
    private Duration timeout = Duration.ofSeconds(30);

    ApplyEndpoint(String uri, Component component, boolean isToEdge, Optional<Call> pipeline) {
        super(uri, component);
        this.isToEdge = isToEdge;
        this.pipeline = pipeline;
    }

    /** Whether a route in this context writes status on the hub as this field manager. */
    public static boolean hasStatusSink(CamelContext context, String manager) {
        return context.getEndpoints().stream()
                .anyMatch(endpoint -> endpoint instanceof ApplyEndpoint sink
                        && !sink.isToEdge
                        && sink.owner.map(RouteOwnerId::id).equals(Optional.of(manager)));
    }

    /** How long to wait for the server's answer. */
    public void setTimeout(Duration timeout) {
        this.timeout = timeout;
    }

    /** Take maps, and write them under this owner id. */
    public void setOwner(String name) {
        this.owner = RouteOwnerId.parse(name);
    }

    /** With an owner: the edge, whatever the message's header says. */
    public void setEdge(String name) {
        this.edge = Optional.of(name).filter(given -> !given.isBlank());
    }

    @Override
    public Producer createProducer() {
        if (owner.isPresent()) {
            return new SinkProducer(this, new SinkProducer.Options(isToEdge, owner.get(), edge, timeout));
        }
        Call call = pipeline.orElseThrow(() -> new DroverException(NO_OWNER));
        return new DefaultAsyncProducer(this) {
            @Override
            @SuppressWarnings("FutureReturnValueIgnored") // The callback takes the result.
            public boolean process(Exchange exchange, AsyncCallback callback) {
                try {
                    call.perform(exchange.getMessage(), timeout).whenComplete((done, failure) -> {
                        exchange.setException(failure);
                        callback.done(false);
                    });
                    return false;
                } catch (RuntimeException e) {
                    exchange.setException(e);
                    callback.done(true);
                    return true;
                }
            }
        };
    }

    @Override
    public Consumer createConsumer(Processor processor) {
        throw new DroverException("nothing comes from " + getEndpointBaseUri() + "; use it in a 'to'");
    }
}
