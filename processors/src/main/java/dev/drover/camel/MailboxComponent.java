package dev.drover.camel;

import dev.drover.camel.contract.Headers;
import dev.drover.camel.queue.ChangeBusConsumer;
import dev.drover.camel.queue.WorkQueue;
import dev.drover.core.DroverException;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ticker;
import dev.drover.pull.cache.MailboxClient;
import dev.drover.pull.format.MailboxWrite;
import dev.drover.pull.hub.PullTransport;
import dev.drover.state.ChangeBus;
import dev.drover.state.ChangeEvent;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.camel.Consumer;
import org.apache.camel.Endpoint;
import org.apache.camel.Message;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.support.DefaultComponent;
import org.apache.camel.support.DefaultEndpoint;

/**
 * {@code mailbox:news} emits the name of each edge whose mailbox has changed. {@code mailbox:write} sends the errand in
 * the body to the mailbox of the edge in the header, and leaves the hub's answer in its place.
 */
public final class MailboxComponent extends DefaultComponent {
    /** The exchange property with the errand that was sent. */
    public static final String ERRAND = "DroverErrand";

    private final Ticker ticker;
    private final ChangeBus feed;
    private final MailboxClient client;

    public MailboxComponent(Ticker ticker, ChangeBus feed, MailboxClient client) {
        this.ticker = ticker;
        this.feed = feed;
        this.client = client;
    }

    /** Makes a round's errands the body, and its pause a header. */
    public static void describe(Message message, PullTransport.Round round) {
        message.setBody(round.errands());
        message.setHeader(Headers.DELAY, round.pause().orElse(null));
    }

    @Override
    protected Endpoint createEndpoint(String uri, String side, Map<String, Object> parameters) {
        return switch (side) {
            case "news" -> new News(uri);
            case "write" -> new ApplyEndpoint(uri, this, false, Optional.of(this::write));
            default -> throw new DroverException("there is no endpoint " + uri + "; mailboxes are Drover's own");
        };
    }

    private CompletableFuture<Void> write(Message message, Duration timeout) {
        MailboxWrite write = message.getBody(MailboxWrite.class);
        message.getExchange().setProperty(ERRAND, write);
        return client.send(write.request(message.getHeader(Headers.EDGE, String.class)))
                .thenAccept(response -> {
                    message.setBody(response);
                    Headers.setCase(message, write);
                    Headers.setCase(message, MailboxWrite.Outcome.of(response));
                });
    }

    private final class News extends DefaultEndpoint {
        News(String uri) {
            super(uri, MailboxComponent.this);
        }

        @Override
        public Producer createProducer() {
            throw new DroverException("nothing can be sent to " + getEndpointBaseUri());
        }

        @Override
        public Consumer createConsumer(Processor processor) throws Exception {
            WorkQueue queue = new WorkQueue(ticker, edge -> "");
            Consumer consumer = new ChangeBusConsumer(this, processor, queue, feed) {
                @Override
                protected void hear(ChangeEvent event) {
                    queue.add(((ObjectKey) event.key()).name(), false);
                }

                /** A route starts the watches, so nothing has been heard yet. */
                @Override
                protected void catchUp() {}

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
}
