package dev.drover.camel;

import dev.drover.camel.queue.ChangeBusConsumer;
import dev.drover.camel.queue.WorkQueue;
import dev.drover.core.CopyKey;
import dev.drover.core.Ticker;
import dev.drover.state.ChangeEvent;
import dev.drover.state.EdgeLocalCache;
import org.apache.camel.Consumer;
import org.apache.camel.Message;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.support.DefaultEndpoint;

/**
 * {@code watch:originals}, for the dialects' routes. The body is the key of an object that an edge shows of its own and
 * that has changed, or its kind if the edge's listing has.
 */
final class EdgeLocalEndpoint extends DefaultEndpoint {
    private final EdgeLocalCache edgeLocalCache;
    private final Ticker ticker;

    EdgeLocalEndpoint(String uri, WatchComponent component, EdgeLocalCache edgeLocalCache, Ticker ticker) {
        super(uri, component);
        this.edgeLocalCache = edgeLocalCache;
        this.ticker = ticker;
    }

    @Override
    public Producer createProducer() {
        throw WatchComponent.noProducer(this);
    }

    @Override
    public Consumer createConsumer(Processor processor) throws Exception {
        WorkQueue queue = new WorkQueue(ticker, event -> "");
        Consumer consumer = new ChangeBusConsumer(this, processor, queue, edgeLocalCache.feed()) {
            @Override
            protected void hear(ChangeEvent event) {
                queue.add(event, false);
            }

            @Override
            protected void catchUp() {} // No edge is reached before every route has started.

            @Override
            protected boolean fill(Message message, Object key) {
                ChangeEvent event = (ChangeEvent) key;
                WatchEndpoint.describe(message, event);
                message.setBody(event.key() instanceof CopyKey object ? object.object() : event.kind());
                return true;
            }
        };
        configureConsumer(consumer);
        return consumer;
    }
}
