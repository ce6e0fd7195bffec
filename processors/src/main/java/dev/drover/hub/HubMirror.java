package dev.drover.hub;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.kube.ApiServer;
import dev.drover.kube.Discovery;
import dev.drover.kube.Failures;
import dev.drover.kube.Watch;
import dev.drover.model.Catalog;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Resource;
import dev.drover.plan.Brake;
import dev.drover.store.Store;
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
public final class HubMirror implements AutoCloseable {
    private static final Duration RETRY = Duration.ofSeconds(1);
    private static final int FORBIDDEN = 403;

    private final ApiServer server;
    private final Store store;
    private final Map<Kind, Follower> followers = new HashMap<>();

    /** It waits for the hub's discovery. */
    public HubMirror(ApiServer server) {
        this.server = server;
        this.store = new Store(
                "", new Store.Caution(true, Brake.Limits.OFF), InstalledDialects.read(server), System::nanoTime);
        Catalog served = Discovery.of(server).join();
        Map<Kind, Resource> resources = new HashMap<>(served.resources());
        resources.values().removeIf(resource -> !HubWatches.isWatchable(resource));
        store.hub().setServedKinds(served);
        store.hub().setCatalog(new Catalog(resources, served.failedGroups()));
    }

    /** Its feed tells of each change. */
    public Store store() {
        return store;
    }

    /** Follows the kinds that pass a test. It must be called from time to time, to start broken watches again. */
    public void follow(Predicate<Resource> isWanted) {
        for (Resource resource : store.hub().catalog().resources().values()) {
            if (followers.containsKey(resource.kind()) || isWanted.test(resource)) {
                followers
                        .computeIfAbsent(resource.kind(), same -> new Follower(resource))
                        .keepUp();
            }
        }
    }

    /** Whether the account may not list a kind in all namespaces. */
    public boolean isForbidden(Kind kind) {
        return failure(kind).filter(cause -> Failures.code(cause) == FORBIDDEN).isPresent();
    }

    /** Why a kind's last listing or watch failed, if it did. */
    public Optional<Throwable> failure(Kind kind) {
        return Optional.ofNullable(followers.get(kind)).map(follower -> follower.failure);
    }

    @Override
    public void close() {
        followers
                .values()
                .forEach(follower -> Optional.ofNullable(follower.watch).ifPresent(Watch::close));
    }

    /** Watches one kind. If the account may list the kind and not watch it, it lists it again and again. */
    private final class Follower implements Watch.Listener {
        private final Resource resource;
        private final HubIntake intake;
        private @Nullable Watch watch;
        private CompletableFuture<Void> listing = CompletableFuture.completedFuture(null);
        private long startedAt = store.ticker().nanos() - RETRY.toNanos();
        private volatile boolean mayWatch = true;
        private volatile @Nullable Throwable failure;

        Follower(Resource resource) {
            this.resource = resource;
            this.intake = new HubIntake(store, resource.kind());
        }

        void keepUp() {
            boolean isBusy = !listing.isDone() || (watch != null && !watch.isBroken());
            if (isBusy || isForbidden(resource.kind()) || !store.ticker().hasPassed(RETRY, startedAt)) {
                return;
            }
            startedAt = store.ticker().nanos();
            if (mayWatch) {
                watch = Watch.start(server, resource, resource.preferredVersion(), Map.of(), this);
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
            if (Failures.code(cause) == FORBIDDEN) {
                mayWatch = false;
            } else {
                failure = cause;
            }
        }
    }
}
