package dev.drover.camel;

import dev.drover.model.DroverException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.support.DefaultAsyncProducer;
import org.apache.camel.support.DefaultEndpoint;

/** An asynchronous producer: no thread waits for the server. */
public final class ApplyEndpoint extends DefaultEndpoint {
    interface Call {
        CompletableFuture<Void> perform(Message message, Duration timeout);
    }

    private final Call call;
    private Duration timeout = Duration.ofSeconds(30);

    ApplyEndpoint(String uri, ApplyComponent component, Call call) {
        super(uri, component);
        this.call = call;
    }

    /** How long to wait for the server's answer. */
    public void setTimeout(Duration timeout) {
        this.timeout = timeout;
    }

    @Override
    public Producer createProducer() {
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
