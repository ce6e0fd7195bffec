package dev.drover.edge.watch;

import com.fasterxml.jackson.databind.node.ObjectNode;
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

/** Follows the objects of one edge's own that a dialect asks to be shown. It never writes to the edge. */
public final class EdgeLocalWatch {
    private final HubQueries hub;
    private final EdgeLocalCache edgeLocalCache;
    private final String edge;
    private Optional<EdgeLocalObjects.Interest> followed = Optional.empty();
    private @Nullable ListWatch watch;

    public EdgeLocalWatch(HubQueries hub, EdgeLocalCache edgeLocalCache, String edge) {
        this.hub = hub;
        this.edgeLocalCache = edgeLocalCache;
        this.edge = edge;
    }

    /** Starts, changes or ends the watch, as the hub now asks. */
    public synchronized void sync(KubeClient server, ApiDiscovery discovery) {
        Optional<EdgeLocalObjects.Interest> asked = hub.dialects()
                .implementing(DialectHooks.Upsync.class)
                .flatMap(dialect -> dialect.edgeLocalSelector(edge, hub).stream())
                .findFirst();
        if (!asked.equals(followed)) {
            stop();
            followed = asked;
        }
        if (asked.isPresent() && (watch == null || watch.isBroken())) {
            start(server, discovery, asked.get());
        }
    }

    private void start(KubeClient server, ApiDiscovery discovery, EdgeLocalObjects.Interest interest) {
        Intake intake = new Intake(interest);
        // A failure stays on show while it is tried again.
        intake.announce(
                false, Optional.ofNullable(edgeLocalCache.byEdge().get(edge)).flatMap(EdgeLocalObjects::failure));
        ApiResource resource = discovery.find(interest.kind()).orElse(null);
        if (resource == null) {
            intake.failed(new DroverException("it does not serve the kind"));
        } else {
            watch = ListWatch.start(
                    server, resource, resource.preferredVersion(), Map.of(interest.label(), interest.value()), intake);
        }
    }

    public synchronized void stop() {
        Optional.ofNullable(watch).ifPresent(ListWatch::close);
        watch = null;
        edgeLocalCache.remove(edge);
    }

    private final class Intake implements ListWatch.Listener {
        private final EdgeLocalObjects.Interest interest;
        private final Map<ObjectKey, CanonicalJson> objects = new ConcurrentHashMap<>();

        Intake(EdgeLocalObjects.Interest interest) {
            this.interest = interest;
        }

        @Override
        public void saw(ObjectKey key, ObjectNode object) {
            if (objects.size() >= EdgeLocalObjects.MOST && !objects.containsKey(key)) {
                throw new DroverException("it has more than " + EdgeLocalObjects.MOST + " with that label");
            }
            Json.remove(object, "/metadata", "managedFields");
            objects.put(key, CanonicalJson.of(object));
            tell(key);
        }

        @Override
        public void gone(ObjectKey key) {
            objects.remove(key);
            tell(key);
        }

        private void tell(ObjectKey key) {
            edgeLocalCache.feed().publish(new ChangeEvent.OfCopy(ChangeEvent.Type.CHANGED, new CopyKey(edge, key)));
        }

        @Override
        public void listed(Set<ObjectKey> keys) {
            announce(true, Optional.empty());
        }

        @Override
        public void failed(Throwable cause) {
            announce(
                    false,
                    Optional.of("the edge cannot list " + interest.kind() + ": " + ClientExceptions.describe(cause)));
        }

        void announce(boolean isComplete, Optional<String> failure) {
            edgeLocalCache.put(
                    edge, new EdgeLocalObjects(interest, Collections.unmodifiableMap(objects), isComplete, failure));
        }
    }
}
