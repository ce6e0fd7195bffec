package dev.drover.hub;

import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.Kind;
import dev.drover.core.MessageText;
import dev.drover.core.Ticker;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.api.DiscoveryClient;
import dev.drover.kube.watch.ListWatch;
import dev.drover.placement.rules.BuiltInExclusions;
import dev.drover.state.CacheSyncState;
import dev.drover.state.ChangeEvent;
import dev.drover.state.HubCache;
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

    private final HubCache hubCache;
    private final Ticker ticker;
    private final HubConnection hub;
    private final Predicate<Kind> isWanted;
    private final Map<Kind, ListWatch> watches = new HashMap<>();
    private final Set<Kind> everCustom = new HashSet<>();
    private long hintedAt;
    private long discoveredAt;
    private boolean isClosed;

    /** The test says which kinds are of interest, and may admit more of them later. */
    public HubWatches(HubCache hubCache, Ticker ticker, HubConnection hub, Predicate<Kind> isWanted) {
        this.isWanted = isWanted;
        this.hubCache = hubCache;
        this.ticker = ticker;
        this.hub = hub;
        this.hintedAt = ticker.nanos();
    }

    /** Fails unless the hub answers. A watch alone does not notice a server that has frozen. */
    public CompletableFuture<Void> probe() {
        return hub.verify(TIMEOUT).thenRun(() -> {
            if (hub.reached(ticker.nanos())) {
                LOG.info("The hub answers at {}", hub.server().address());
                requestDiscovery();
            }
        });
    }

    /** Notes that what the hub serves may be about to change. */
    public synchronized void requestDiscovery() {
        hintedAt = ticker.nanos();
    }

    public synchronized boolean isDiscoveryDue() {
        watches.forEach((kind, watch) -> {
            if (hubCache.listing(kind).isComplete() && watch.isBroken()) {
                hubCache.setListing(kind, CacheSyncState.PENDING);
                requestDiscovery();
            }
        });
        return !ticker.hasPassed(AFTERMATH, hintedAt) || ticker.hasPassed(ROUTINE, discoveredAt);
    }

    public CompletableFuture<ApiDiscovery> discover() {
        return DiscoveryClient.of(hub.server());
    }

    /** Starts a watch on each kind that has none that works, and ends those of kinds that are gone. */
    public synchronized void syncWatches(ApiDiscovery discovered) {
        if (isClosed) {
            return;
        }
        discoveredAt = ticker.nanos();
        // A kind is gone only when its CRD is, never because discovery omits it.
        Map<Kind, ApiResource> resources = new HashMap<>(hubCache.catalog().resources());
        discovered.resources().forEach((kind, resource) -> {
            if (isWatchable(resource) && isWanted.test(kind)) {
                resources.put(kind, resource);
            }
        });
        resources.keySet().stream().filter(hubCache::isCustom).forEach(everCustom::add);
        List<Kind> gone = everCustom.stream()
                .filter(kind ->
                        hubCache.lacksDefinition(kind) && discovered.find(kind).isEmpty())
                .toList();
        gone.forEach(resources::remove);
        Map<Kind, ApiResource> served = new HashMap<>(discovered.resources());
        served.putAll(resources);
        HubEventHandler.serve(hubCache, new ApiDiscovery(served, discovered.failedGroups()));
        hubCache.setCatalog(new ApiDiscovery(resources, discovered.failedGroups()));
        gone.forEach(this::drop);
        resources.values().forEach(this::watch);
    }

    static boolean isWatchable(ApiResource resource) {
        return resource.verbs().contains("watch") && !BuiltInExclusions.excludes(resource.kind());
    }

    private void watch(ApiResource resource) {
        Kind kind = resource.kind();
        ListWatch watch = watches.get(kind);
        if (watch == null || watch.isBroken() || !watch.version().equals(resource.preferredVersion())) {
            stop(kind);
            watches.put(
                    kind,
                    ListWatch.start(
                            hub.server(),
                            resource,
                            resource.preferredVersion(),
                            Map.of(),
                            new HubEventHandler(hubCache, kind)));
        }
    }

    private void stop(Kind kind) {
        Optional.ofNullable(watches.remove(kind)).ifPresent(ListWatch::close);
        if (hubCache.listing(kind).isComplete()) {
            hubCache.setListing(kind, CacheSyncState.PENDING);
        }
    }

    private void drop(Kind kind) {
        stop(kind);
        everCustom.remove(kind);
        hubCache.setListing(kind, CacheSyncState.PENDING);
        hubCache.keys(kind).forEach(new HubEventHandler(hubCache, kind)::gone);
        hubCache.changes().publish(new ChangeEvent.OfKind(kind));
    }

    /** Ends every watch. Nothing counts as fully listed until the hub is back. */
    public synchronized void recordProbeFailure(Exception cause) {
        boolean isMerelyThrottled = ClientExceptions.code(cause) == 429
                && hub.reachedSince().isPresent()
                && watches.values().stream().noneMatch(ListWatch::isBroken);
        if (isMerelyThrottled) {
            return; // Its watches work, and a new listing would add to its load. The Lease limits how long this lasts.
        }
        if (hub.lost() && !isClosed) {
            LOG.warn(
                    "Waiting for the hub; all copies stay as they are: {}",
                    MessageText.oneLine(ClientExceptions.describe(cause)));
        }
        List.copyOf(watches.keySet()).forEach(this::stop);
    }

    @Override
    public synchronized void close() {
        isClosed = true;
        List.copyOf(watches.keySet()).forEach(this::stop);
    }
}
