package dev.drover.camel;

import dev.drover.store.Event;
import dev.drover.store.Feed;
import dev.drover.work.WorkQueue;
import java.util.function.Consumer;
import org.apache.camel.Endpoint;
import org.apache.camel.Processor;

/** The consumer of a source. It has its own queue and thread, so a slow route delays no other. */
abstract class FeedConsumer extends QueueConsumer {
    private final Feed feed;
    private final Consumer<Event> subscriber = this::hear;

    FeedConsumer(Endpoint endpoint, Processor processor, WorkQueue queue, Feed feed) {
        super(endpoint, processor, queue, 1);
        this.feed = feed;
    }

    /** Must not block. */
    abstract void hear(Event event);

    /** Deals with what the store had before this consumer listened. */
    abstract void catchUp();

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
