package dev.drover.camel;

import dev.drover.model.CopyKey;
import dev.drover.store.Event;
import dev.drover.store.Store;
import dev.drover.work.WorkQueue;
import org.apache.camel.Consumer;
import org.apache.camel.Message;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.support.DefaultEndpoint;

/**
 * {@code watch:originals}, for the dialects' routes. The body is the key of an object that an edge shows of its own and
 * that has changed, or its kind if the edge's listing has.
 */
final class OriginalsEndpoint extends DefaultEndpoint {
    private final Store store;

    OriginalsEndpoint(String uri, WatchComponent component, Store store) {
        super(uri, component);
        this.store = store;
    }

    @Override
    public Producer createProducer() {
        throw WatchComponent.noProducer(this);
    }

    @Override
    public Consumer createConsumer(Processor processor) throws Exception {
        WorkQueue queue = new WorkQueue(store.ticker(), event -> "");
        Consumer consumer =
                new FeedConsumer(this, processor, queue, store.showcase().feed()) {
                    @Override
                    void hear(Event event) {
                        queue.add(event, false);
                    }

                    @Override
                    void catchUp() {} // No edge is reached before every route has started.

                    @Override
                    boolean fill(Message message, Object key) {
                        Event event = (Event) key;
                        WatchEndpoint.describe(message, event);
                        message.setBody(event.key() instanceof CopyKey object ? object.object() : event.kind());
                        return true;
                    }
                };
        configureConsumer(consumer);
        return consumer;
    }
}
