package dev.drover.hub;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.api.DiscoveryClient;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.watch.ListWatch;
import dev.drover.safety.rules.DeletionBrake;
import dev.drover.state.Store;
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

/** Keeps some kinds of the hub's objects up to date in a store, for a command that only reads. It is for one thread. */
public final class ReadOnlyHubWatcher implements AutoCloseable {
    private static final Duration RETRY = Duration.ofSeconds(1);
    private static final int FORBIDDEN = 403;

    private final KubeClient server;
    private final Store store;
    private final Map<Kind, Follower> followers = new HashMap<>();

    /** It waits for the hub's discovery. */
    public ReadOnlyHubWatcher(KubeClient server) {
        this.server = server;
        this.store = new Store(
                "",
                new Store.Caution(true, DeletionBrake.Limits.OFF),
                InstalledDialects.read(server),
                System::nanoTime);
        ApiDiscovery served = DiscoveryClient.of(server).join();
        Map<Kind, ApiResource> resources = new HashMap<>(served.resources());
        resources.values().removeIf(resource -> !HubWatches.isWatchable(resource));
        store.hubCache().setServedKinds(served);
        store.hubCache().setCatalog(new ApiDiscovery(resources, served.failedGroups()));
    }

    /** Its feed tells of each change. */
    public Store store() {
        return store;
    }

    /** Follows the kinds that pass a test. It must be called from time to time, to start broken watches again. */
    public void follow(Predicate<ApiResource> isWanted) {
        for (ApiResource resource : store.hubCache().catalog().resources().values()) {
            if (followers.containsKey(resource.kind()) || isWanted.test(resource)) {
                followers
                        .computeIfAbsent(resource.kind(), same -> new Follower(resource))
                        .keepUp();
            }
        }
    }

    /** Whether the account may not list a kind in all namespaces. */
    public boolean isForbidden(Kind kind) {
        return failure(kind)
                .filter(cause -> ClientExceptions.code(cause) == FORBIDDEN)
                .isPresent();
    }

    /** Why a kind's last listing or watch failed, if it did. */
    public Optional<Throwable> failure(Kind kind) {
        return Optional.ofNullable(followers.get(kind)).map(follower -> follower.failure);
    }

    @Override
    public void close() {
        followers
                .values()
                .forEach(follower -> Optional.ofNullable(follower.watch).ifPresent(ListWatch::close));
    }

    /** Watches one kind. If the account may list the kind and not watch it, it lists it again and again. */
    private final class Follower implements ListWatch.Listener {
        private final ApiResource resource;
        private final HubEventHandler intake;
        private @Nullable ListWatch watch;
        private CompletableFuture<Void> listing = CompletableFuture.completedFuture(null);
        private long startedAt = store.ticker().nanos() - RETRY.toNanos();
        private volatile boolean mayWatch = true;
        private volatile @Nullable Throwable failure;

        Follower(ApiResource resource) {
            this.resource = resource;
            this.intake = new HubEventHandler(store.hubCache(), resource.kind());
        }

        void keepUp() {
            boolean isBusy = !listing.isDone() || (watch != null && !watch.isBroken());
            if (isBusy || isForbidden(resource.kind()) || !store.ticker().hasPassed(RETRY, startedAt)) {
                return;
            }
            startedAt = store.ticker().nanos();
            if (mayWatch) {
                watch = ListWatch.start(server, resource, resource.preferredVersion(), Map.of(), this);
            } else {
                listing = server.list(resource, "").thenAccept(this::take).exceptionally(cause -> {
                    failure = cause;
                    return null;
                });
            }
        }

        private void take(List<ObjectNode> objects) {
            Set<ObjectKey> keys = objects.stream().map(ObjectKey::of).collect(Collectors.toSet());
            objects.forEach(object -> saw(ObjectKey.of(object), object));
            listed(keys);
        }

        @Override
        public void saw(ObjectKey key, ObjectNode object) {
            intake.saw(key, object);
        }

        @Override
        public void gone(ObjectKey key) {
            intake.gone(key);
        }

        @Override
        public void listed(Set<ObjectKey> keys) {
            failure = null;
            intake.listed(keys);
        }

        /** The command reports a failure itself, where the pipeline would log it. */
        @Override
        public void failed(Throwable cause) {
            if (ClientExceptions.code(cause) == FORBIDDEN) {
                mayWatch = false;
            } else {
                failure = cause;
            }
        }
    }
}
