package dev.drover.state;

import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.Kind;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Tracks which kinds the hub serves, and whether the watch cache has synced each. The hub's watches and discovery write
 * it under its lock, and any thread may read it without one.
 */
public final class HubCacheSync {
    private final List<Kind> controlKinds;
    private final Map<Kind, CacheSyncState> byKind = new ConcurrentHashMap<>();
    private final Set<Kind> everListed = ConcurrentHashMap.newKeySet();
    private final Map<Kind, CacheSyncState> contentReads = new ConcurrentHashMap<>();
    private volatile ApiDiscovery discovery = ApiDiscovery.EMPTY;
    private volatile boolean hasSynced;
    private volatile List<ApiResource> unlisted = List.of();

    HubCacheSync(List<Kind> controlKinds) {
        this.controlKinds = controlKinds;
    }

    ApiDiscovery discovery() {
        return discovery;
    }

    synchronized void setDiscovery(ApiDiscovery discovery) {
        hasSynced = hasSynced && hasSyncedAll(discovery); // Never true for a kind that is not listed.
        unlisted = unlistedIn(discovery);
        // Cached matches refer to the old resources, and the same instance is the quickest to compare.
        this.discovery = discovery.equals(this.discovery) ? this.discovery : discovery;
        hasSynced = hasSyncedAll(discovery);
    }

    CacheSyncState of(Kind kind) {
        return byKind.getOrDefault(kind, CacheSyncState.PENDING);
    }

    /** Returns whether the kind's state has changed. */
    synchronized boolean set(Kind kind, CacheSyncState listing) {
        if (listing.isComplete()) {
            everListed.add(kind);
        }
        boolean hasChanged = !listing.equals(byKind.put(kind, listing));
        hasSynced = hasSyncedAll(discovery);
        unlisted = unlistedIn(discovery);
        return hasChanged;
    }

    /** How the last read of the content of some of a kind's objects has ended. */
    public CacheSyncState contentRead(Kind kind) {
        return contentReads.getOrDefault(kind, CacheSyncState.PENDING);
    }

    public void recordContentRead(Kind kind, CacheSyncState result) {
        contentReads.put(kind, result);
    }

    boolean wasEverComplete(Kind kind) {
        return everListed.contains(kind);
    }

    /** The kinds that the hub serves, and whose listing is not complete. */
    public List<ApiResource> unlisted() {
        return unlisted;
    }

    boolean hasListedControlKinds() {
        return hasSynced || areControlKindsListed();
    }

    boolean hasSynced() {
        return hasSynced;
    }

    private List<ApiResource> unlistedIn(ApiDiscovery kinds) {
        return kinds.resources().values().stream()
                .filter(resource -> !of(resource.kind()).isComplete())
                .toList();
    }

    private boolean areControlKindsListed() {
        return controlKinds.stream().allMatch(kind -> of(kind).isComplete());
    }

    private boolean hasSyncedAll(ApiDiscovery kinds) {
        return areControlKindsListed() && kinds.resources().keySet().stream().noneMatch(kind -> of(kind).isPending());
    }
}
