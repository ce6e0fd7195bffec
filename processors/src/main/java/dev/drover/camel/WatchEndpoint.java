package dev.drover.camel;

import dev.drover.model.DroverException;
import dev.drover.model.Ticker;
import dev.drover.store.Event;
import dev.drover.store.Feed;
import dev.drover.work.WorkQueue;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.camel.Message;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.support.DefaultEndpoint;

/** Emits one message for each event. Equal events that are waiting collapse, and each consumer has its own queue. */
public final class WatchEndpoint extends DefaultEndpoint {
    private final Feed feed;
    private final Ticker ticker;
    private final Set<String> kinds = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private boolean emitsStatus = true;

    WatchEndpoint(String uri, WatchComponent component, Feed feed, Ticker ticker) {
        super(uri, component);
        this.feed = feed;
        this.ticker = ticker;
    }

    /** Only these kinds, separated by commas; {@code *} for all. */
    public void setKinds(String list) {
        Stream.of(list.split(","))
                .map(String::strip)
                .filter(kind -> !kind.equals("*"))
                .forEach(kinds::add);
    }

    /** Whether to emit changes of status alone. */
    public void setStatus(boolean status) {
        this.emitsStatus = status;
    }

    @Override
    public Producer createProducer() {
        throw new DroverException("nothing can be sent to " + getEndpointBaseUri() + "; use it in a 'from'");
    }

    @Override
    public org.apache.camel.Consumer createConsumer(Processor processor) throws Exception {
        WorkQueue queue = new WorkQueue(ticker, event -> "");
        Consumer<Event> subscriber = event -> {
            if (admits(event)) {
                queue.add(event, false);
            }
        };
        QueueConsumer consumer =
                new QueueConsumer(this, processor, queue, 1, (message, event) -> fill(message, (Event) event)) {
                    @Override
                    protected void doStart() throws Exception {
                        feed.subscribe(subscriber);
                        super.doStart();
                    }

                    @Override
                    protected void doStop() throws Exception {
                        feed.unsubscribe(subscriber);
                        super.doStop();
                    }
                };
        configureConsumer(consumer);
        return consumer;
    }

    private boolean admits(Event event) {
        return (emitsStatus || event.type() != Event.Type.STATUS)
                && (kinds.isEmpty()
                        || kinds.contains(event.kind().name())
                        || kinds.contains(event.kind().toString()));
    }

    private static void fill(Message message, Event event) {
        message.setBody(event.key());
        message.setHeader(Headers.EVENT, event.type().name());
        message.setHeader(Headers.KIND, event.kind().name());
        if (event instanceof Event.OfObject changed) {
            Headers.describe(message, changed.key());
        } else if (event instanceof Event.OfCopy changed) {
            Headers.describe(message, changed.key());
        } else if (event instanceof Event.OfEdgeKind listed) {
            message.setHeader(Headers.EDGE, listed.key().edge());
        }
    }
}
