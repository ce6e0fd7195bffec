package dev.drover.camel;

import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.support.DefaultAsyncProducer;

/** A Camel producer that sends one request for each message, and holds no thread while it waits for the answer. */
final class AsyncRequestProducer extends DefaultAsyncProducer {
    private final Function<Message, CompletableFuture<Void>> request;

    AsyncRequestProducer(Endpoint endpoint, Function<Message, CompletableFuture<Void>> request) {
        super(endpoint);
        this.request = request;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The callback takes the result.
    public boolean process(Exchange exchange, AsyncCallback callback) {
        try {
            request.apply(exchange.getMessage()).whenComplete((done, failure) -> {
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
}
