package dev.drover.camel.queue;

import dev.drover.state.ChangeEvent;
import dev.drover.state.ChangeSource;
import java.util.function.Consumer;
import org.apache.camel.Endpoint;
import org.apache.camel.Processor;

/** The consumer of a source. It has its own queue and thread, so a slow route delays no other. */
public abstract class ChangeBusConsumer extends QueueConsumer {
    private final ChangeSource feed;
    private final Consumer<ChangeEvent> subscriber = this::hear;

    public ChangeBusConsumer(Endpoint endpoint, Processor processor, WorkQueue queue, ChangeSource feed) {
        super(endpoint, processor, queue, 1);
        this.feed = feed;
    }

    /** Must not block. */
    protected abstract void hear(ChangeEvent event);

    /** Deals with what the store had before this consumer listened. */
    protected abstract void catchUp();

    @Override
    protected void doStart() throws Exception {
        feed.subscribe(subscriber);
        catchUp();
        super.doStart();
    }

    @Override
    protected void doStop() throws Exception {
        feed.unsubscribe(subscriber);
        super.doStop();
    }
}
