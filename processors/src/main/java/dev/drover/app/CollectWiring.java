package dev.drover.app;

import dev.drover.camel.queue.DeclaredQueue;
import dev.drover.camel.queue.WorkComponent;
import dev.drover.camel.queue.WorkQueue;
import dev.drover.collect.CollectContext;
import dev.drover.collect.CollectionBean;
import dev.drover.collect.CollectionIndex;
import dev.drover.collect.MirrorBean;
import dev.drover.collect.MirrorNamespaceBean;
import dev.drover.delivery.EdgeReaders;
import dev.drover.hub.HubConnection;
import dev.drover.hub.LiveHubReader;
import java.time.Duration;
import org.apache.camel.CamelContext;
import org.apache.camel.spi.Registry;

/** Constructs the state of collecting, and registers the beans that collect.yaml names. */
final class CollectWiring {
    /** The events that an edge's watches bring within this time share one exchange. */
    private static final Duration EVENT_BATCH = Duration.ofMillis(200);

    private CollectWiring() {}

    /** Call it after {@link HubWiring#install}, which registers the queues. */
    static void install(CamelContext camel, HubWiring wiring, HubConnection hub, EdgeReaders readers) {
        WorkQueue edges = camel.getComponent("work", WorkComponent.class).queue(DeclaredQueue.COLLECTIONS);
        CollectContext context = new CollectContext(
                wiring.placements,
                wiring.edgeStates,
                readers,
                hub.server()::execute,
                wiring.ticker,
                wiring.writeFreeze.isObserving());
        CollectionIndex index = new CollectionIndex(context, edge -> edges.addAfter(edge, EVENT_BATCH));
        Registry beans = camel.getRegistry();
        beans.bind("collections", new CollectionBean(index, wiring.collectProblems));
        beans.bind("mirrors", new MirrorBean(index, new LiveHubReader(hub, wiring.hubCache)));
        beans.bind("mirrorNamespaces", new MirrorNamespaceBean(index, hub.server()));
    }
}
