package dev.drover.edge.watch;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.ObjectKey;
import dev.drover.kube.watch.ListWatch;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Passes an edge's PersistentVolumeClaims on to its {@link EdgeEventHandler}, together with the StorageClasses that their
 * readiness depends on. It keeps the claims that are not Bound, to assess them again when a class comes or goes.
 */
final class VolumeClaimEventHandler implements ListWatch.Listener {
    private final EdgeEventHandler intake;
    private final StorageClassWatch storageClasses;
    private final Map<ObjectKey, ObjectNode> unbound = new HashMap<>();

    /** Held back until the classes are known, or a restart would report a waiting claim as not ready for a moment. */
    private @Nullable Set<ObjectKey> heldListing;

    VolumeClaimEventHandler(EdgeEventHandler intake, StorageClassWatch storageClasses) {
        this.intake = intake;
        this.storageClasses = storageClasses;
    }

    @Override
    public synchronized void saw(ObjectKey key, ObjectNode claim) {
        if (claim.at("/status/phase").asText().equals("Bound")) {
            unbound.remove(key);
        } else {
            unbound.put(key, claim);
        }
        if (heldListing != null) {
            heldListing.add(key);
        }
        intake.put(key, claim, storageClasses.delayedClasses());
    }

    @Override
    public synchronized void gone(ObjectKey key) {
        unbound.remove(key);
        intake.gone(key);
    }

    @Override
    public synchronized void listed(Set<ObjectKey> keys) {
        heldListing = new HashSet<>(keys);
        reassess();
    }

    @Override
    public synchronized void failed(Throwable cause) {
        clear();
        intake.failed(cause);
    }

    synchronized void reassess() {
        if (!storageClasses.hasAnswer()) {
            return;
        }
        unbound.forEach((key, claim) -> intake.put(key, claim, storageClasses.delayedClasses()));
        if (heldListing != null) {
            intake.listed(heldListing);
            heldListing = null;
        }
    }

    /** Drops what it keeps, which goes stale once the watch of the claims has ended. */
    synchronized void clear() {
        unbound.clear();
        heldListing = null;
    }
}
