package dev.drover.camel;

import dev.drover.mailbox.Errand;
import dev.drover.mailbox.Mailroom;
import dev.drover.mailbox.Postman;
import dev.drover.model.DroverException;
import dev.drover.model.ObjectKey;
import dev.drover.model.Ticker;
import dev.drover.store.Event;
import dev.drover.store.Feed;
import dev.drover.work.WorkQueue;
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
final class MailboxComponent extends DefaultComponent {
    /** The exchange property with the errand that was sent. */
    static final String ERRAND = "DroverErrand";

    private final Ticker ticker;
    private final Feed feed;
    private final Postman postman;

    MailboxComponent(Ticker ticker, Feed feed, Postman postman) {
        this.ticker = ticker;
        this.feed = feed;
        this.postman = postman;
    }

    /** Makes a round's errands the body, and its pause a header. */
    static void describe(Message message, Mailroom.Round round) {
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
        Errand errand = message.getBody(Errand.class);
        message.getExchange().setProperty(ERRAND, errand);
        return postman.send(errand.request(message.getHeader(Headers.EDGE, String.class)))
                .thenAccept(reply -> {
                    message.setBody(reply);
                    message.setHeader(Headers.ACTION, Headers.caseOf(errand));
                    message.setHeader(
                            Headers.OUTCOME, reply.isOk() ? "Written" : reply.isOutage() ? "Unanswered" : "Refused");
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
            Consumer consumer = new FeedConsumer(this, processor, queue, feed) {
                @Override
                void hear(Event event) {
                    queue.add(((ObjectKey) event.key()).name(), false);
                }

                /** A route starts the watches, so nothing has been heard yet. */
                @Override
                void catchUp() {}

                @Override
                boolean fill(Message message, Object edge) {
                    message.setBody(edge);
                    return true;
                }
            };
            configureConsumer(consumer);
            return consumer;
        }
    }
}
