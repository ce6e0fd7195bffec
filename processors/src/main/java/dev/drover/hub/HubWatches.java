package dev.drover.hub;

import dev.drover.kube.Discovery;
import dev.drover.kube.Failures;
import dev.drover.kube.Watch;
import dev.drover.model.Catalog;
import dev.drover.model.Kind;
import dev.drover.model.Resource;
import dev.drover.model.Text;
import dev.drover.placement.Exclusions;
import dev.drover.store.Event;
import dev.drover.store.Listing;
import dev.drover.store.Store;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps one watch on each kind that the hub serves. The discovery route calls it, one step at a time. */
public final class HubWatches implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HubWatches.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final Duration ROUTINE = Duration.ofSeconds(30);

    /** Discovery lags behind a CRD, and behind the start of the server, by up to some seconds. */
    private static final Duration AFTERMATH = Duration.ofSeconds(10);

    private final Store store;
    private final Hub hub;
    private final Predicate<Kind> isWanted;
    private final Map<Kind, Watch> watches = new HashMap<>();
    private final Set<Kind> everCustom = new HashSet<>();
    private long hintedAt;
    private long discoveredAt;
    private boolean isClosed;

    /** The test says which kinds are of interest, and may admit more of them later. */
    public HubWatches(Store store, Hub hub, Predicate<Kind> isWanted) {
        this.isWanted = isWanted;
        this.store = store;
        this.hub = hub;
        this.hintedAt = store.ticker().nanos();
    }

    /** Fails unless the hub answers. A watch alone does not notice a server that has frozen. */
    public CompletableFuture<Void> probe() {
        return hub.verify(TIMEOUT).thenRun(() -> {
            if (hub.reached(store.ticker().nanos())) {
                LOG.info("The hub answers at {}", hub.server().address());
                expectChange();
            }
        });
    }

    /** Notes that what the hub serves may be about to change. */
    public synchronized void expectChange() {
        hintedAt = store.ticker().nanos();
    }

    public synchronized boolean isDiscoveryDue() {
        watches.forEach((kind, watch) -> {
            if (store.hub().listing(kind).isComplete() && watch.isBroken()) {
                store.hub().setListing(kind, Listing.PENDING);
                expectChange();
            }
        });
        return !store.ticker().hasPassed(AFTERMATH, hintedAt) || store.ticker().hasPassed(ROUTINE, discoveredAt);
    }

    public CompletableFuture<Catalog> discover() {
        return Discovery.of(hub.server());
    }

    /** Starts a watch on each kind that has none that works, and ends those of kinds that are gone. */
    public synchronized void follow(Catalog discovered) {
        if (isClosed) {
            return;
        }
        discoveredAt = store.ticker().nanos();
        // A kind is gone only when its CRD is, never because discovery omits it.
        Map<Kind, Resource> resources = new HashMap<>(store.hub().catalog().resources());
        discovered.resources().forEach((kind, resource) -> {
            if (isWatchable(resource) && isWanted.test(kind)) {
                resources.put(kind, resource);
            }
        });
        resources.keySet().stream().filter(store.hub()::isCustom).forEach(everCustom::add);
        List<Kind> gone = everCustom.stream()
                .filter(kind -> store.hub().lacksDefinition(kind)
                        && discovered.find(kind).isEmpty())
                .toList();
        gone.forEach(resources::remove);
        Map<Kind, Resource> served = new HashMap<>(discovered.resources());
        served.putAll(resources);
        HubIntake.serve(store, new Catalog(served, discovered.failedGroups()));
        store.hub().setCatalog(new Catalog(resources, discovered.failedGroups()));
        gone.forEach(this::drop);
        resources.values().forEach(this::watch);
    }

    static boolean isWatchable(Resource resource) {
        return resource.verbs().contains("watch") && !Exclusions.excludes(resource.kind());
    }

    private void watch(Resource resource) {
        Kind kind = resource.kind();
        Watch watch = watches.get(kind);
        if (watch == null || watch.isBroken() || !watch.version().equals(resource.preferredVersion())) {
            stop(kind);
            watches.put(
                    kind,
                    Watch.start(
                            hub.server(), resource, resource.preferredVersion(), Map.of(), new HubIntake(store, kind)));
        }
    }

    private void stop(Kind kind) {
        Optional.ofNullable(watches.remove(kind)).ifPresent(Watch::close);
        if (store.hub().listing(kind).isComplete()) {
            store.hub().setListing(kind, Listing.PENDING);
        }
    }

    private void drop(Kind kind) {
        stop(kind);
        everCustom.remove(kind);
        store.hub().setListing(kind, Listing.PENDING);
        store.hub().keys(kind).forEach(new HubIntake(store, kind)::gone);
        store.hubFeed().publish(new Event.OfKind(kind));
    }

    /** Ends every watch. Nothing counts as fully listed until the hub is back. */
    public synchronized void lose(Exception cause) {
        boolean isMerelyThrottled = Failures.code(cause) == 429
                && hub.reachedSince().isPresent()
                && watches.values().stream().noneMatch(Watch::isBroken);
        if (isMerelyThrottled) {
            return; // Its watches work, and a new listing would add to its load. The Lease limits how long this lasts.
        }
        if (hub.lost() && !isClosed) {
            LOG.warn("Waiting for the hub; all copies stay as they are: {}", Text.oneLine(Failures.describe(cause)));
        }
        List.copyOf(watches.keySet()).forEach(this::stop);
    }

    @Override
    public synchronized void close() {
        isClosed = true;
        List.copyOf(watches.keySet()).forEach(this::stop);
    }
}
