package dev.drover.hub;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.ApiResource;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ticker;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.api.DiscoveryClient;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.watch.ListWatch;
import dev.drover.placement.rules.PodTemplateReferences;
import dev.drover.state.HelmRecordIndex;
import dev.drover.state.HubCache;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Keeps some kinds of the hub's objects up to date in a cache of its own, for {@code drover wait}. One thread calls it,
 * and the watches fill the cache from event loops.
 */
public final class ReadOnlyHubWatcher implements AutoCloseable {
    private static final Duration RETRY = Duration.ofSeconds(1);

    private final KubeClient server;
    private final String namespace;
    private final HubCache hubCache;
    private final Ticker ticker;
    private final Map<Kind, KindWatch> watches = new HashMap<>();

    /**
     * Blocks until the hub's discovery has been read.
     *
     * @param namespace the only namespace to read, as for a team; empty for all
     */
    public ReadOnlyHubWatcher(KubeClient server, String namespace, Ticker ticker) {
        this.server = server;
        this.namespace = namespace;
        this.ticker = ticker;
        this.hubCache = new HubCache("", InstalledDialects.read(server));
        // Only the versions of settings count, unless they are Helm's records.
        hubCache.keepContentIf(object -> !PodTemplateReferences.isSetting(object.key())
                || HelmRecordIndex.releaseRecordedIn(object.key()).isPresent());
        HubWatches.setServedKinds(hubCache, DiscoveryClient.of(server).join());
    }

    public HubCache hubCache() {
        return hubCache;
    }

    /** Watches the kinds that pass a test. Call it from time to time, to restart broken watches. */
    public void syncWatches(Predicate<ApiResource> isWanted) {
        for (ApiResource resource : hubCache.discovery().resources().values()) {
            if (watches.containsKey(resource.kind()) || isWanted.test(resource)) {
                watches.computeIfAbsent(resource.kind(), same -> new KindWatch(resource))
                        .ensureRunning();
            }
        }
    }

    /** Whether the account may not list a kind in the namespaces that this watcher reads. */
    public boolean isForbidden(Kind kind) {
        return failure(kind).filter(ClientExceptions::isForbidden).isPresent();
    }

    /** Why a kind's last listing or watch failed, if it did. */
    public Optional<Throwable> failure(Kind kind) {
        return Optional.ofNullable(watches.get(kind)).map(kindWatch -> kindWatch.failure);
    }

    @Override
    public void close() {
        watches.values()
                .forEach(kindWatch -> Optional.ofNullable(kindWatch.watch).ifPresent(ListWatch::close));
    }

    /** Watches one kind. If the account may list the kind but not watch it, polls it. */
    private final class KindWatch implements ListWatch.Listener {
        private final ApiResource resource;
        private final HubEventHandler handler;
        private @Nullable ListWatch watch;
        private CompletableFuture<Void> listing = CompletableFuture.completedFuture(null);
        private long startedAt = ticker.nanos() - RETRY.toNanos();
        private boolean hasPolled;
        private volatile boolean mayWatch;
        private volatile @Nullable Throwable failure;

        KindWatch(ApiResource resource) {
            this.resource = resource;
            this.handler = new HubEventHandler(hubCache, resource.kind());
            this.mayWatch = !isOneNamespace();
        }

        /** A role in a namespace lets its holder get that Namespace, but neither list nor watch it. */
        private boolean isOneNamespace() {
            return !namespace.isEmpty() && resource.kind().equals(Kind.NAMESPACE);
        }

        void ensureRunning() {
            boolean isBusy = !listing.isDone() || (watch != null && !watch.isBroken());
            boolean isDue = (!mayWatch && !hasPolled) || ticker.hasPassed(RETRY, startedAt);
            if (isBusy || isForbidden(resource.kind()) || !isDue) {
                return;
            }
            startedAt = ticker.nanos();
            if (mayWatch) {
                watch = ListWatch.inNamespace(server, resource, scope(), this);
            } else {
                hasPolled = true;
                listing = (isOneNamespace() ? getNamespace() : server.list(resource, scope()))
                        .thenAccept(this::replaceWith)
                        .exceptionally(cause -> {
                            failure = cause;
                            return null;
                        });
            }
        }

        private String scope() {
            return resource.isNamespaced() ? namespace : "";
        }

        private CompletableFuture<List<ObjectNode>> getNamespace() {
            return server.send(ApiRequest.get(ApiPaths.namespace(namespace)))
                    .thenApply(response -> response.isNotFound() ? List.of() : List.of(response.orThrow()));
        }

        private void replaceWith(List<ObjectNode> objects) {
            Set<ObjectKey> keys = objects.stream().map(ObjectKey::of).collect(Collectors.toSet());
            objects.forEach(object -> onUpsert(ObjectKey.of(object), object));
            onSynced(keys);
        }

        @Override
        public void onUpsert(ObjectKey key, ObjectNode object) {
            handler.onUpsert(key, object);
        }

        @Override
        public void onDelete(ObjectKey key) {
            handler.onDelete(key);
        }

        @Override
        public void onSynced(Set<ObjectKey> keys) {
            failure = null;
            handler.onSynced(keys);
        }

        /** The command reports a failure itself, where the pipeline would log it. */
        @Override
        public void onFailure(Throwable cause) {
            if (ClientExceptions.isForbidden(cause)) {
                mayWatch = false;
            } else {
                failure = cause;
            }
        }
    }
}
