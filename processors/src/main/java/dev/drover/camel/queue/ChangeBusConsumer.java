package dev.drover.camel.queue;

import dev.drover.core.Ticker;
import dev.drover.state.ChangeEvent;
import dev.drover.state.ChangeSource;
import java.util.function.Consumer;
import org.apache.camel.Endpoint;
import org.apache.camel.Processor;

/** A Camel consumer that turns change events into exchanges. Its own queue and thread isolate a slow route. */
public abstract class ChangeBusConsumer extends QueueConsumer {
    private final ChangeSource changes;
    private final Consumer<ChangeEvent> subscriber = this::onEvent;

    public ChangeBusConsumer(Endpoint endpoint, Processor processor, Ticker ticker, ChangeSource changes) {
        super(endpoint, processor, new WorkQueue(ticker, key -> ""), 1);
        this.changes = changes;
    }

    /** Called on a watch's thread for each event. It must not block. */
    protected abstract void onEvent(ChangeEvent event);

    /** Queues what the caches already held when this consumer subscribed. */
    protected void queueExisting() {}

    @Override
    protected void doStart() throws Exception {
        changes.subscribe(subscriber);
        queueExisting();
        super.doStart();
    }

    @Override
    protected void doStop() throws Exception {
        changes.unsubscribe(subscriber);
        super.doStop();
    }
}
