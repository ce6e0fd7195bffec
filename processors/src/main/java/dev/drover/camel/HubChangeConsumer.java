package dev.drover.camel;

import dev.drover.camel.queue.ChangeBusConsumer;
import dev.drover.camel.queue.WorkQueue;
import dev.drover.kamelet.SourceBodyMapper;
import dev.drover.state.ChangeEvent;
import dev.drover.state.HubQueries;
import org.apache.camel.Message;
import org.apache.camel.Processor;

/** The consumer of {@code watch:hub}: emits each hub object that is cached at its start, and each later change. */
final class HubChangeConsumer extends ChangeBusConsumer {
    private final WatchEndpoint endpoint;
    private final HubQueries hub;

    HubChangeConsumer(WatchEndpoint endpoint, Processor processor, WorkQueue queue, HubQueries hub) {
        super(endpoint, processor, queue, hub.changes());
        this.endpoint = endpoint;
        this.hub = hub;
    }

    @Override
    protected void onEvent(ChangeEvent event) {
        if (endpoint.admits(event)) {
            queue.add(event, false);
        }
    }

    @Override
    protected void queueExisting() {
        hub.keys().forEach(key -> onEvent(new ChangeEvent.OfObject(ChangeEvent.Type.CHANGED, key)));
        endpoint.startWatches();
    }

    @Override
    protected boolean fill(Message message, Object key) {
        ChangeEvent event = (ChangeEvent) key;
        WatchEndpoint.setEventHeaders(message, event);
        if (endpoint.emitsKeys()) {
            message.setBody(event.key());
        } else if (event instanceof ChangeEvent.OfObject changed) {
            WatchEndpoint.setMapBody(message, SourceBodyMapper.ofHub(hub, changed.key()));
        } else {
            WatchEndpoint.setMapBody(message, SourceBodyMapper.empty());
        }
        return true;
    }
}
