package dev.drover.camel;

import dev.drover.camel.contract.Headers;
import dev.drover.camel.queue.ChangeBusConsumer;
import dev.drover.core.DroverException;
import dev.drover.core.ObjectKey;
import dev.drover.pull.format.MailboxWrite;
import dev.drover.state.ChangeEvent;
import java.util.concurrent.CompletableFuture;
import org.apache.camel.Category;
import org.apache.camel.Consumer;
import org.apache.camel.Message;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.spi.Metadata;
import org.apache.camel.spi.UriEndpoint;
import org.apache.camel.spi.UriPath;
import org.apache.camel.support.DefaultEndpoint;

/** Emits the name of each pull edge whose mailbox has changed, or sends a write to a mailbox. */
@UriEndpoint(
        firstVersion = "0.1.0",
        scheme = "mailbox",
        title = "Drover Mailbox",
        syntax = "mailbox:operation",
        generateConfigurer = false,
        category = Category.CLOUD)
public final class MailboxEndpoint extends DefaultEndpoint {
    /** Consume from changes. Produce to write, which takes the edge from DroverEdge, and returns the hub's answer. */
    @UriPath(enums = "changes,write")
    @Metadata(required = true)
    private final String operation;

    private final MailboxComponent component;

    MailboxEndpoint(String uri, MailboxComponent component, String operation) {
        super(uri, component);
        this.operation = operation;
        this.component = component;
    }

    @Override
    public Producer createProducer() {
        if (!operation.equals("write")) {
            throw new DroverException("nothing can be sent to " + getEndpointBaseUri());
        }
        return new AsyncRequestProducer(this, this::write);
    }

    private CompletableFuture<Void> write(Message message) {
        MailboxWrite write = message.getBody(MailboxWrite.class);
        message.getExchange().setProperty(Headers.MAILBOX_WRITE, write);
        String edge = message.getHeader(Headers.EDGE, String.class);
        return component.client.write(edge, write).thenAccept(response -> {
            message.setBody(response);
            Headers.setCase(message, write);
            Headers.setCase(message, MailboxWrite.Outcome.of(response));
        });
    }

    @Override
    public Consumer createConsumer(Processor processor) throws Exception {
        if (operation.equals("write")) {
            throw new DroverException("nothing comes from " + getEndpointBaseUri() + "; use it in a 'to'");
        }
        // A route starts the watches, so the cache has nothing to catch up on.
        Consumer consumer = new ChangeBusConsumer(this, processor, component.ticker, component.changes) {
            @Override
            protected void onEvent(ChangeEvent event) {
                queue.add(((ObjectKey) event.key()).name(), false);
            }

            @Override
            protected boolean fill(Message message, Object edge) {
                message.setBody(edge);
                return true;
            }
        };
        configureConsumer(consumer);
        return consumer;
    }
}
