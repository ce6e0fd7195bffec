package dev.drover.edge.watch;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.CanonicalJson;
import dev.drover.core.CopyKey;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.watch.ListWatch;
import dev.drover.spi.DialectHooks;
import dev.drover.spi.EdgeLocalObjects;
import dev.drover.state.ChangeEvent;
import dev.drover.state.EdgeLocalCache;
import dev.drover.state.HubQueries;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Watches objects that belong to one edge itself, for a dialect that mirrors them to the hub. It never writes to the
 * edge. The edge's probe calls it, and the watch fills {@link EdgeLocalCache} from an event loop.
 */
public final class EdgeLocalWatch {
    private final HubQueries hub;
    private final EdgeLocalCache edgeLocalCache;
    private final String edge;

    @GuardedBy("this")
    private Optional<EdgeLocalObjects.Selector> watchedSelector = Optional.empty();

    @GuardedBy("this")
    private @Nullable ListWatch watch;

    public EdgeLocalWatch(HubQueries hub, EdgeLocalCache edgeLocalCache, String edge) {
        this.hub = hub;
        this.edgeLocalCache = edgeLocalCache;
        this.edge = edge;
    }

    /** Starts, changes or stops the watch, as the dialects ask. */
    public synchronized void sync(KubeClient server, ApiDiscovery discovery) {
        Optional<EdgeLocalObjects.Selector> wanted = hub.dialects()
                .implementing(DialectHooks.Upsync.class)
                .flatMap(dialect -> dialect.edgeLocalSelector(edge, hub).stream())
                .findFirst();
        if (!wanted.equals(watchedSelector)) {
            stop();
            watchedSelector = wanted;
        }
        if (wanted.isPresent() && (watch == null || watch.isBroken())) {
            start(server, discovery, wanted.get());
        }
    }

    @GuardedBy("this")
    private void start(KubeClient server, ApiDiscovery discovery, EdgeLocalObjects.Selector selector) {
        Handler handler = new Handler(selector);
        // A failure stays in the status while the list is retried.
        handler.setSyncState(
                false, Optional.ofNullable(edgeLocalCache.byEdge().get(edge)).flatMap(EdgeLocalObjects::failure));
        ApiResource resource = discovery.find(selector.kind()).orElse(null);
        if (resource == null) {
            handler.onFailure(new DroverException("it does not serve the kind"));
        } else {
            watch = ListWatch.start(
                    server, resource, resource.preferredVersion(), Map.of(selector.label(), selector.value()), handler);
        }
    }

    public synchronized void stop() {
        Optional.ofNullable(watch).ifPresent(ListWatch::close);
        watch = null;
        edgeLocalCache.remove(edge);
    }

    private final class Handler implements ListWatch.Listener {
        private final EdgeLocalObjects.Selector selector;
        private final Map<ObjectKey, CanonicalJson> objects = new ConcurrentHashMap<>();

        Handler(EdgeLocalObjects.Selector selector) {
            this.selector = selector;
        }

        @Override
        public void onUpsert(ObjectKey key, ObjectNode object) {
            if (objects.size() >= EdgeLocalObjects.MAX_OBJECTS && !objects.containsKey(key)) {
                throw new DroverException("it has more than " + EdgeLocalObjects.MAX_OBJECTS + " with that label");
            }
            Json.remove(object, "/metadata", "managedFields");
            objects.put(key, CanonicalJson.of(object));
            publishChange(key);
        }

        @Override
        public void onDelete(ObjectKey key) {
            objects.remove(key);
            publishChange(key);
        }

        private void publishChange(ObjectKey key) {
            edgeLocalCache.changes().publish(new ChangeEvent.OfCopy(ChangeEvent.Type.CHANGED, new CopyKey(edge, key)));
        }

        @Override
        public void onSynced(Set<ObjectKey> keys) {
            setSyncState(true, Optional.empty());
        }

        @Override
        public void onFailure(Throwable cause) {
            String failure = "the edge cannot list " + selector.kind() + ": " + ClientExceptions.describe(cause);
            setSyncState(false, Optional.of(failure));
        }

        void setSyncState(boolean isComplete, Optional<String> failure) {
            edgeLocalCache.put(
                    edge, new EdgeLocalObjects(selector, Collections.unmodifiableMap(objects), isComplete, failure));
        }
    }
}
