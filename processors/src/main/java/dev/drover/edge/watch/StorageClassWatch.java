package dev.drover.edge.watch;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.watch.ListWatch;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Watches which of one edge's StorageClasses have {@code volumeBindingMode: WaitForFirstConsumer}. A claim of such a
 * class is ready while it is Pending, and nothing in the claim itself tells it from a claim that cannot be bound.
 * {@link EdgeWatches} starts and stops the watch under its own lock; events come on an event loop.
 */
final class StorageClassWatch implements ListWatch.Listener {
    private static final Kind STORAGE_CLASS = new Kind("storage.k8s.io", "StorageClass");

    private final Set<String> delayedClasses = ConcurrentHashMap.newKeySet();
    private volatile boolean hasListEnded;
    private volatile boolean hasFailed;
    private volatile @Nullable VolumeClaimEventHandler claims;
    private @Nullable ListWatch watch;

    /** Starts a watch, unless a working watch exists. */
    void sync(KubeClient server, ApiDiscovery discovery) {
        ApiResource resource = discovery.find(STORAGE_CLASS).orElse(null);
        if (resource == null) {
            endList(false);
        } else if (watch == null || watch.isBroken()) {
            watch = ListWatch.start(server, resource, resource.preferredVersion(), Map.of(), this);
        }
    }

    void stop() {
        Optional.ofNullable(watch).ifPresent(ListWatch::close);
        watch = null;
        hasListEnded = false;
    }

    /** The listener for a new watch of the edge's claims. It is told of each change in the classes. */
    ListWatch.Listener attach(EdgeEventHandler handler) {
        VolumeClaimEventHandler listener = new VolumeClaimEventHandler(handler);
        claims = listener;
        return listener;
    }

    /** Called when the watch of the edge's claims has been closed. */
    void detach() {
        Optional.ofNullable(claims).ifPresent(VolumeClaimEventHandler::clear);
        claims = null;
    }

    /** A live view of the names of the classes. It is empty from a failure until the next complete list. */
    Set<String> delayedClasses() {
        return hasFailed ? Set.of() : delayedClasses;
    }

    /** Whether a list of the classes has completed or failed. */
    boolean hasListEnded() {
        return hasListEnded;
    }

    @Override
    public void onUpsert(ObjectKey key, ObjectNode storageClass) {
        if (!storageClass.path("volumeBindingMode").asText().equals("WaitForFirstConsumer")) {
            onDelete(key);
        } else if (delayedClasses.add(key.name())) {
            reassessClaims();
        }
    }

    @Override
    public void onDelete(ObjectKey key) {
        if (delayedClasses.remove(key.name())) {
            reassessClaims();
        }
    }

    @Override
    public void onSynced(Set<ObjectKey> keys) {
        delayedClasses.removeIf(name -> !keys.contains(new ObjectKey(STORAGE_CLASS, "", name)));
        endList(true);
    }

    /** Claims are still delivered, but are not ready until they are Bound. */
    @Override
    public void onFailure(Throwable cause) {
        endList(false);
    }

    private void endList(boolean isListed) {
        hasFailed = !isListed;
        hasListEnded = true;
        reassessClaims();
    }

    private void reassessClaims() {
        Optional.ofNullable(claims).ifPresent(VolumeClaimEventHandler::reassess);
    }

    /**
     * Passes the edge's PersistentVolumeClaims on with the classes, and keeps those that are not Bound, to assess them
     * again when a class comes or goes. The watches of the claims and of the classes call it from event loops.
     */
    private final class VolumeClaimEventHandler implements ListWatch.Listener {
        private final EdgeEventHandler handler;

        @GuardedBy("this")
        private final Map<ObjectKey, ObjectNode> unbound = new HashMap<>();

        /** A complete list waits here for the classes, or a restart would briefly show a Pending claim as unready. */
        @GuardedBy("this")
        private @Nullable Set<ObjectKey> heldListing;

        VolumeClaimEventHandler(EdgeEventHandler handler) {
            this.handler = handler;
        }

        @Override
        public synchronized void onUpsert(ObjectKey key, ObjectNode claim) {
            if (claim.at("/status/phase").asText().equals("Bound")) {
                unbound.remove(key);
            } else {
                unbound.put(key, claim);
            }
            if (heldListing != null) {
                heldListing.add(key);
            }
            handler.put(key, claim, delayedClasses());
        }

        @Override
        public synchronized void onDelete(ObjectKey key) {
            unbound.remove(key);
            handler.onDelete(key);
        }

        @Override
        public synchronized void onSynced(Set<ObjectKey> keys) {
            heldListing = new HashSet<>(keys);
            reassess();
        }

        @Override
        public synchronized void onFailure(Throwable cause) {
            clear();
            handler.onFailure(cause);
        }

        synchronized void reassess() {
            if (!hasListEnded()) {
                return;
            }
            unbound.forEach((key, claim) -> handler.put(key, claim, delayedClasses()));
            if (heldListing != null) {
                handler.onSynced(heldListing);
                heldListing = null;
            }
        }

        /** Drops the kept claims, which go stale once their watch has ended. */
        synchronized void clear() {
            unbound.clear();
            heldListing = null;
        }
    }
}
