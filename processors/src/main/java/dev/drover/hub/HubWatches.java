package dev.drover.hub;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.Kind;
import dev.drover.core.MessageText;
import dev.drover.core.Ticker;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.api.DiscoveryClient;
import dev.drover.kube.watch.ListWatch;
import dev.drover.placement.rules.BuiltInExclusions;
import dev.drover.placement.rules.PodTemplateReferences;
import dev.drover.state.CacheSyncState;
import dev.drover.state.ChangeEvent;
import dev.drover.state.HubCache;
import java.time.Duration;
import java.util.Collection;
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

/**
 * The bean {@code hub}: probes the hub, and keeps one watch on each kind that it serves. discovery.yaml calls it from
 * its queue's thread and the client's threads; without a pipeline, the kamelets' timer does.
 */
public final class HubWatches implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HubWatches.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final Duration DISCOVERY_INTERVAL = Duration.ofSeconds(30);

    /** How long to repeat discovery, which lags behind a new CRD or the start of a server by some seconds. */
    private static final Duration DISCOVERY_LAG = Duration.ofSeconds(10);

    private final HubCache hubCache;
    private final Ticker ticker;
    private final HubConnection hub;
    private final Predicate<Kind> isWanted;

    @GuardedBy("this")
    private final Map<Kind, ListWatch> watches = new HashMap<>();

    @GuardedBy("this")
    private final Set<Kind> customKinds = new HashSet<>();

    @GuardedBy("this")
    private long requestedAt;

    @GuardedBy("this")
    private long discoveredAt;

    @GuardedBy("this")
    private boolean isClosed;

    /** The predicate says which kinds to watch, and may admit more kinds later. */
    public HubWatches(HubCache hubCache, Ticker ticker, HubConnection hub, Predicate<Kind> isWanted) {
        this.isWanted = isWanted;
        this.hubCache = hubCache;
        this.ticker = ticker;
        this.hub = hub;
        this.requestedAt = ticker.nanos();
        hubCache.changes().subscribe(this::onChange);
    }

    /** Fails unless the hub answers. A watch alone does not notice a server that has frozen. */
    public CompletableFuture<Void> probe() {
        return hub.verify(TIMEOUT).thenRun(() -> {
            if (hub.recordSuccess(ticker.nanos())) {
                LOG.info("The hub answers at {}", hub.server().address());
                requestDiscovery();
            }
        });
    }

    /** Has discovery run at each probe for a while, since what the hub serves may be about to change. */
    public synchronized void requestDiscovery() {
        requestedAt = ticker.nanos();
    }

    public synchronized boolean isDiscoveryDue() {
        watches.forEach((kind, watch) -> {
            if (hubCache.syncState(kind).isComplete() && watch.isBroken()) {
                hubCache.setListing(kind, CacheSyncState.PENDING);
                requestDiscovery();
            }
        });
        return !ticker.hasPassed(DISCOVERY_LAG, requestedAt) || ticker.hasPassed(DISCOVERY_INTERVAL, discoveredAt);
    }

    public CompletableFuture<ApiDiscovery> discover() {
        return DiscoveryClient.of(hub.server());
    }

    /** Starts a watch on each kind that has no working watch, and stops the watches of kinds that are gone. */
    public synchronized void syncWatches(ApiDiscovery discovered) {
        if (isClosed) {
            return;
        }
        discoveredAt = ticker.nanos();
        // A kind is gone only when its CRD is, never because discovery omits it.
        Map<Kind, ApiResource> resources = new HashMap<>(hubCache.discovery().resources());
        discovered.resources().forEach((kind, resource) -> {
            if (isWatchable(resource) && isWanted.test(kind)) {
                resources.put(kind, resource);
            }
        });
        customKinds.addAll(
                resources.keySet().stream().filter(hubCache::isCustom).toList());
        List<Kind> gone = customKinds.stream()
                .filter(kind -> hubCache.lacksCrd(kind) && discovered.find(kind).isEmpty())
                .toList();
        gone.forEach(resources::remove);
        Map<Kind, ApiResource> served = new HashMap<>(discovered.resources());
        served.putAll(resources);
        HubEventHandler.publishServedKinds(hubCache, new ApiDiscovery(served, discovered.failedGroups()));
        hubCache.setDiscovery(new ApiDiscovery(resources, discovered.failedGroups()));
        gone.forEach(this::drop);
        startWatches(true);
    }

    /**
     * The order of the first lists. What decides whether an object is selected comes before the object, so that its
     * content need not be read twice: first policies and Namespaces, and then workloads before their dependencies.
     */
    static int rankOf(Kind kind, HubCache hubCache) {
        if (kind.equals(Kind.NAMESPACE)
                || kind.equals(Kind.CRD)
                || hubCache.dialects().controlKinds().contains(kind)) {
            return 0;
        }
        boolean mayBeDependency = PodTemplateReferences.canBeDependency(kind)
                && !hubCache.policiesWithDependencies().isEmpty();
        return mayBeDependency ? 2 : 1;
    }

    /** Starts the watches whose turn has come. Only discovery repairs one, so that a failing list is not hammered. */
    private synchronized void startWatches(boolean shouldRepair) {
        Collection<ApiResource> resources = hubCache.discovery().resources().values();
        int turn = resources.stream()
                .map(ApiResource::kind)
                .filter(kind ->
                        !hubCache.hasListed(kind) && hubCache.syncState(kind).isPending())
                .mapToInt(kind -> rankOf(kind, hubCache))
                .min()
                .orElse(Integer.MAX_VALUE);
        for (ApiResource resource : resources) {
            Kind kind = resource.kind();
            boolean isFirst = !watches.containsKey(kind) && !hubCache.hasListed(kind);
            if (isFirst ? rankOf(kind, hubCache) <= turn : shouldRepair) {
                watch(resource);
            }
        }
    }

    /** The end of a first list may be another kind's turn. The event comes under the lock of a watch. */
    private void onChange(ChangeEvent event) {
        if (event instanceof ChangeEvent.OfKind && !hubCache.hasSynced()) {
            hub.server().execute(this::startNextWatches);
        }
    }

    private synchronized void startNextWatches() {
        if (!isClosed && hub.reachedSince().isPresent()) {
            startWatches(false);
        }
    }

    /** For a command: puts one discovery into a new cache, with every kind that the pipeline would watch. */
    static void setServedKinds(HubCache hubCache, ApiDiscovery discovery) {
        Map<Kind, ApiResource> watchable = new HashMap<>(discovery.resources());
        watchable.values().removeIf(resource -> !isWatchable(resource));
        hubCache.setServedKinds(discovery);
        hubCache.setDiscovery(new ApiDiscovery(watchable, discovery.failedGroups()));
    }

    private static boolean isWatchable(ApiResource resource) {
        return resource.verbs().contains("watch") && !BuiltInExclusions.excludes(resource.kind());
    }

    private synchronized void watch(ApiResource resource) {
        Kind kind = resource.kind();
        ListWatch watch = watches.get(kind);
        if (watch == null || watch.isBroken() || !watch.version().equals(resource.preferredVersion())) {
            stop(kind);
            watches.put(kind, ListWatch.inNamespace(hub.server(), resource, "", new HubEventHandler(hubCache, kind)));
        }
    }

    private synchronized void stop(Kind kind) {
        Optional.ofNullable(watches.remove(kind)).ifPresent(ListWatch::close);
        if (hubCache.syncState(kind).isComplete()) {
            hubCache.setListing(kind, CacheSyncState.PENDING);
        }
    }

    private synchronized void drop(Kind kind) {
        stop(kind);
        customKinds.remove(kind);
        hubCache.setListing(kind, CacheSyncState.PENDING);
        hubCache.keys(kind).forEach(new HubEventHandler(hubCache, kind)::onDelete);
        hubCache.changes().publish(new ChangeEvent.OfKind(kind));
    }

    /** Stops every watch. No kind counts as fully listed until the hub is back. */
    public synchronized void recordProbeFailure(Exception cause) {
        boolean isMerelyThrottled = ClientExceptions.code(cause) == 429
                && hub.reachedSince().isPresent()
                && watches.values().stream().noneMatch(ListWatch::isBroken);
        if (isMerelyThrottled) {
            return; // The watches work, and a new list would add to the load. The Lease limits how long this lasts.
        }
        if (hub.recordFailure() && !isClosed) {
            String reason = MessageText.oneLine(ClientExceptions.describe(cause));
            LOG.warn("Waiting for the hub; all copies stay as they are: {}", reason);
        }
        List.copyOf(watches.keySet()).forEach(this::stop);
    }

    @Override
    public synchronized void close() {
        isClosed = true;
        List.copyOf(watches.keySet()).forEach(this::stop);
    }
}
