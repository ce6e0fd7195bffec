package dev.drover.camel;

import dev.drover.camel.queue.ChangeBusConsumer;
import dev.drover.camel.queue.WorkQueue;
import dev.drover.core.CopyKey;
import dev.drover.state.ChangeBus;
import dev.drover.state.ChangeEvent;
import org.apache.camel.Message;
import org.apache.camel.Processor;

/**
 * The consumer of {@code watch:originals}, for the dialects' routes: emits changes to objects that an edge has of its
 * own. The body is the object's key, or its kind when a list of that kind has ended. There is nothing to catch up on,
 * since no edge is reached before every route has started.
 */
final class EdgeLocalConsumer extends ChangeBusConsumer {
    EdgeLocalConsumer(WatchEndpoint endpoint, Processor processor, WorkQueue queue, ChangeBus changes) {
        super(endpoint, processor, queue, changes);
    }

    @Override
    protected void onEvent(ChangeEvent event) {
        queue.add(event, false);
    }

    @Override
    protected boolean fill(Message message, Object key) {
        ChangeEvent event = (ChangeEvent) key;
        WatchEndpoint.setEventHeaders(message, event);
        message.setBody(event.key() instanceof CopyKey object ? object.object() : event.kind());
        return true;
    }
}
