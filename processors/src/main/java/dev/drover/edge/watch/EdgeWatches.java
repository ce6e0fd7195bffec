package dev.drover.edge.watch;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.DroverException;
import dev.drover.core.Kind;
import dev.drover.core.Ownership;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.watch.ListWatch;
import dev.drover.ledger.Ledger;
import dev.drover.state.CacheSyncState;
import dev.drover.state.EdgeState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one watch, filtered by the ownership label, on each of a set of kinds on one edge. The pipeline, the read-only
 * commands and {@code edge-source} all watch copies through this class. Any thread may call it.
 */
public final class EdgeWatches {
    private final EdgeCacheWriter cache;
    private final String edge;

    @GuardedBy("this")
    private final Map<Kind, ListWatch> watches = new HashMap<>();

    @GuardedBy("this")
    private final StorageClassWatch storageClasses = new StorageClassWatch();

    @GuardedBy("this")
    private @Nullable KubeClient watchedServer;

    public EdgeWatches(EdgeCacheWriter cache, String edge) {
        this.cache = cache;
        this.edge = edge;
    }

    public synchronized boolean isAnyBroken() {
        return watches.values().stream().anyMatch(ListWatch::isBroken);
    }

    /** Starts a watch on each of the kinds that has no working watch through this client. */
    public synchronized void sync(KubeClient server, ApiDiscovery discovery, Map<Kind, Ledger.Entry> kinds) {
        if (!server.equals(watchedServer)) {
            stopAll();
            watchedServer = server;
        }
        if (kinds.containsKey(Kind.PVC)) {
            storageClasses.sync(server, discovery);
        }
        kinds.forEach((kind, entry) -> sync(server, discovery, kind, entry));
    }

    private synchronized void sync(KubeClient server, ApiDiscovery discovery, Kind kind, Ledger.Entry entry) {
        ApiResource resource = discovery.find(kind).orElse(null);
        if (resource == null) {
            stop(kind);
            EdgeEventHandler handler = new EdgeEventHandler(cache, edge, kind, entry);
            if (discovery.failedGroups().contains(kind.group())) {
                handler.onFailure(new DroverException("its API group is unavailable"));
            } else {
                handler.onSynced(Set.of());
            }
            return;
        }
        String version = discovery.serves(kind, entry.version()) ? entry.version() : resource.preferredVersion();
        ListWatch watch = watches.get(kind);
        if (watch == null || watch.isBroken() || !watch.version().equals(version)) {
            stop(kind);
            Ledger.Entry served = new Ledger.Entry(version, entry.isCustom());
            // A failure stays in the status while the list is retried.
            if (syncState(kind).map(CacheSyncState::problem).isEmpty()) {
                cache.setSyncState(edge, kind, served, CacheSyncState.PENDING);
            }
            EdgeEventHandler handler = new EdgeEventHandler(cache, edge, kind, served);
            ListWatch.Listener listener = kind.equals(Kind.PVC) ? storageClasses.attach(handler) : handler;
            watches.put(
                    kind, ListWatch.start(server, resource, version, Map.of(Ownership.HUB, cache.ownerId()), listener));
        }
    }

    /** How far the list of a kind has got; empty if it has never been started. */
    public Optional<CacheSyncState> syncState(Kind kind) {
        return cache.edgeStates().get(edge).watched(kind).map(EdgeState.Watched::syncState);
    }

    /** Records, for the copies that wait for a kind, that it is not watched because the ledger must name it first. */
    public synchronized void recordLedgerFailure(Kind kind, Ledger.Entry entry, Throwable cause) {
        if (!watches.containsKey(kind)) {
            new EdgeEventHandler(cache, edge, kind, entry).recordFailure("the edge's ledger cannot be written", cause);
        }
    }

    private synchronized void stop(Kind kind) {
        Optional.ofNullable(watches.remove(kind)).ifPresent(ListWatch::close);
        if (kind.equals(Kind.PVC)) {
            storageClasses.detach();
        }
    }

    public synchronized void stopAll() {
        List.copyOf(watches.keySet()).forEach(this::stop);
        storageClasses.stop();
    }
}
