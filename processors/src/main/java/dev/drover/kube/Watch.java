package dev.drover.kube;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.ObjectKey;
import dev.drover.model.Resource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.cache.ItemStore;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lists one kind and then follows it, with a fabric8 informer that keeps only keys. It is used once: after a failure
 * its owner starts another.
 */
public final class Watch implements AutoCloseable {
    /** Called one call at a time, and never after {@link #close}. It must not block. */
    public interface Listener {
        /** The listener may keep or change the object. */
        void saw(ObjectKey key, ObjectNode object);

        void gone(ObjectKey key);

        /** The first listing is complete: exactly these objects exist. */
        void listed(Set<ObjectKey> keys);

        void failed(Throwable cause);
    }

    private static final Logger LOG = LoggerFactory.getLogger(Watch.class);

    private final ApiServer server;
    private final Audit audit;
    private final Resource resource;
    private final String version;
    private final Listener listener;
    private final SharedIndexInformer<GenericKubernetesResource> informer;
    private final Set<ObjectKey> keys = new HashSet<>();
    private boolean isListed;
    private boolean isOver;
    private boolean wasBroken;

    private Watch(ApiServer server, Resource resource, String version, Map<String, String> labels, Listener listener) {
        String collection = ApiPaths.collection(resource, version, "");
        this.server = server;
        this.audit = new Audit(
                server.audits(),
                System::nanoTime,
                collection,
                from -> server.send(eventsSince(collection, labels, from)));
        this.resource = resource;
        this.version = version;
        this.listener = listener;
        this.informer = server.client()
                .genericKubernetesResources(new ResourceDefinitionContext.Builder()
                        .withGroup(resource.kind().group())
                        .withVersion(version)
                        .withKind(resource.kind().name())
                        .withPlural(resource.plural())
                        .withNamespaced(resource.isNamespaced())
                        .build())
                .inAnyNamespace()
                .withLabels(labels)
                .withLimit((long) ApiServer.PAGE) // Without a limit, the first list may be a stale one.
                .runnableInformer(0)
                .removeNamespaceIndex()
                .itemStore(new Keys())
                .exceptionHandler((wasStarted, cause) -> false);
    }

    public static Watch start(
            ApiServer server, Resource resource, String version, Map<String, String> labels, Listener listener) {
        Watch watch = new Watch(server, resource, version, labels, listener);
        watch.informer.stopped().exceptionally(watch::fail);
        server.audits().add(watch.audit);
        server.afterPause()
                .thenCompose(over -> watch.informer.start())
                .thenRun(watch::finishListing)
                .exceptionally(watch::fail);
        return watch;
    }

    /** A watch that the server ends after a second, so that it comes as one answer. */
    private static Request eventsSince(String collection, Map<String, String> labels, String from) {
        String selector = labels.entrySet().stream()
                .map(label -> label.getKey() + "=" + label.getValue())
                .collect(Collectors.joining(","));
        return Request.get(collection + "?watch=true&timeoutSeconds=1&resourceVersion=" + ApiPaths.escape(from)
                        + "&labelSelector=" + ApiPaths.escape(selector))
                .forMetadata()
                .within(Duration.ofSeconds(10));
    }

    public String version() {
        return version;
    }

    /**
     * Whether it has failed, stalled, or lost the server since its listing. Changes may then be going unseen. Its owner
     * asks every few seconds, and that is what keeps the {@link Audit} going.
     */
    public boolean isBroken() {
        synchronized (this) {
            if (isOver || wasBroken || !isListed) {
                return isOver || wasBroken;
            }
        }
        if (informer.isWatching()) {
            if (!audit.isStalled(informer.lastSyncResourceVersion())) {
                return false;
            }
            LOG.warn("The watch of {} at {} has fallen behind; listing again", resource.kind(), server.address());
        }
        // The informer may reconnect by itself, but its owner now waits for a new listing, which this one never gives.
        synchronized (this) {
            wasBroken = true;
        }
        return true;
    }

    private synchronized void finishListing() {
        if (!isOver) {
            isListed = true;
            listener.listed(Set.copyOf(keys));
        }
    }

    private synchronized @Nullable Void fail(Throwable cause) {
        if (!isOver) {
            isOver = true;
            server.met(cause);
            listener.failed(cause);
        }
        return null;
    }

    @Override
    public void close() {
        synchronized (this) {
            isOver = true;
        }
        server.audits().remove(audit);
        informer.stop();
    }

    /** Unlike an event handler, a store is called before the informer says that its listing is done. */
    private final class Keys implements ItemStore<GenericKubernetesResource> {
        @Override
        public String getKey(GenericKubernetesResource item) {
            return item.getMetadata().getNamespace() + "/" + item.getMetadata().getName();
        }

        private ObjectKey parse(String key) {
            int slash = key.indexOf('/');
            return new ObjectKey(resource.kind(), key.substring(0, slash), key.substring(slash + 1));
        }

        @Override
        public @Nullable GenericKubernetesResource put(String key, GenericKubernetesResource item) {
            ObjectKey parsed = parse(key);
            audit.moved();
            synchronized (Watch.this) {
                if (!isOver) {
                    keys.add(parsed);
                    try {
                        listener.saw(parsed, ApiServer.typed(RawSerialization.unwrap(item), resource, version));
                    } catch (RuntimeException e) {
                        fail(e); // The informer would go on, and its listing would pass for complete.
                    }
                }
            }
            return null;
        }

        @Override
        public @Nullable GenericKubernetesResource remove(String key) {
            ObjectKey parsed = parse(key);
            audit.moved();
            synchronized (Watch.this) {
                if (!isOver && keys.remove(parsed)) {
                    listener.gone(parsed);
                }
            }
            return null;
        }

        @Override
        public Stream<GenericKubernetesResource> values() {
            synchronized (Watch.this) {
                return List.copyOf(keys).stream().map(key -> RawSerialization.named(key.namespace(), key.name()));
            }
        }

        @Override
        public Stream<String> keySet() {
            return values().map(this::getKey);
        }

        @Override
        public int size() {
            return (int) values().count();
        }

        @Override
        public @Nullable GenericKubernetesResource get(String key) {
            return null;
        }

        @Override
        public boolean isFullState() {
            return false;
        }
    }
}
