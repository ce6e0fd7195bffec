package dev.drover.kube;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.ObjectKey;
import dev.drover.model.Resource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.cache.ItemStore;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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

    private final Resource resource;
    private final String version;
    private final Listener listener;
    private final SharedIndexInformer<GenericKubernetesResource> informer;
    private final Set<ObjectKey> keys = new HashSet<>();
    private boolean isListed;
    private boolean isOver;

    private Watch(ApiServer server, Resource resource, String version, Map<String, String> labels, Listener listener) {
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
        watch.informer.start().thenRun(watch::finishListing).exceptionally(watch::fail);
        return watch;
    }

    public String version() {
        return version;
    }

    /** Whether it has failed, or has lost the server since its listing. Changes may then be going unseen. */
    public boolean isBroken() {
        synchronized (this) {
            if (isOver || !isListed) {
                return isOver;
            }
        }
        return !informer.isWatching();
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
            listener.failed(cause);
        }
        return null;
    }

    @Override
    public void close() {
        synchronized (this) {
            isOver = true;
        }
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
