package dev.drover.state;

import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.Kind;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Which kinds the hub serves, and how far the listing of each has come. */
public final class HubCacheSync {
    private final List<Kind> steering;
    private final Map<Kind, CacheSyncState> byKind = new ConcurrentHashMap<>();
    private final Set<Kind> everListed = ConcurrentHashMap.newKeySet();
    private volatile ApiDiscovery discovery = ApiDiscovery.EMPTY;
    private volatile boolean isSettled;
    private volatile List<ApiResource> unlisted = List.of();

    HubCacheSync(List<Kind> steering) {
        this.steering = steering;
    }

    ApiDiscovery catalog() {
        return discovery;
    }

    synchronized void setCatalog(ApiDiscovery discovery) {
        isSettled = isSettled && isSettledBy(discovery); // So that it never holds for a kind that is not listed.
        unlisted = unlistedIn(discovery);
        this.discovery = discovery;
        isSettled = isSettledBy(discovery);
    }

    CacheSyncState of(Kind kind) {
        return byKind.getOrDefault(kind, CacheSyncState.PENDING);
    }

    /** Says whether that is news. */
    synchronized boolean set(Kind kind, CacheSyncState listing) {
        if (listing.isComplete()) {
            everListed.add(kind);
        }
        boolean isNews = !listing.equals(byKind.put(kind, listing));
        isSettled = isSettledBy(discovery);
        unlisted = unlistedIn(discovery);
        return isNews;
    }

    boolean wasEverComplete(Kind kind) {
        return everListed.contains(kind);
    }

    /** The kinds that the hub serves, and whose listing is not complete. */
    public List<ApiResource> unlisted() {
        return unlisted;
    }

    boolean isSteeringComplete() {
        return isSettled || areSteeringKindsListed();
    }

    boolean isSettled() {
        return isSettled;
    }

    private List<ApiResource> unlistedIn(ApiDiscovery kinds) {
        return kinds.resources().values().stream()
                .filter(resource -> !of(resource.kind()).isComplete())
                .toList();
    }

    private boolean areSteeringKindsListed() {
        return steering.stream().allMatch(kind -> of(kind).isComplete());
    }

    private boolean isSettledBy(ApiDiscovery kinds) {
        return areSteeringKindsListed() && kinds.resources().keySet().stream().noneMatch(kind -> of(kind).isPending());
    }
}
