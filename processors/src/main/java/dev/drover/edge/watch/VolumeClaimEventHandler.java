package dev.drover.edge.watch;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.ObjectKey;
import dev.drover.kube.watch.ListWatch;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Passes an edge's PersistentVolumeClaims to its {@link EdgeEventHandler}, together with the StorageClasses that their
 * readiness depends on. It keeps the claims that are not Bound, to assess them again when a class comes or goes. The
 * watches of the claims and of the classes call it from event loops.
 */
final class VolumeClaimEventHandler implements ListWatch.Listener {
    private final EdgeEventHandler handler;
    private final StorageClassWatch storageClasses;

    @GuardedBy("this")
    private final Map<ObjectKey, ObjectNode> unbound = new HashMap<>();

    /** A complete list waits here for the classes, or a restart would briefly report a Pending claim as not ready. */
    @GuardedBy("this")
    private @Nullable Set<ObjectKey> heldListing;

    VolumeClaimEventHandler(EdgeEventHandler handler, StorageClassWatch storageClasses) {
        this.handler = handler;
        this.storageClasses = storageClasses;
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
        handler.put(key, claim, storageClasses.delayedClasses());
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
        if (!storageClasses.hasListEnded()) {
            return;
        }
        unbound.forEach((key, claim) -> handler.put(key, claim, storageClasses.delayedClasses()));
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
