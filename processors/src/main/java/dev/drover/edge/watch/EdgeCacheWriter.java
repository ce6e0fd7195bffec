package dev.drover.edge.watch;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CopyKey;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.copy.JobRun;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.ledger.Ledger;
import dev.drover.state.CacheSyncState;
import dev.drover.state.ChangeEvent;
import dev.drover.state.CopyIndex;
import dev.drover.state.EdgeState;
import dev.drover.state.EdgeStateIndex;
import dev.drover.state.JobRunIndex;
import dev.drover.state.RestoreGuard;
import java.util.Optional;
import java.util.Set;

/**
 * Writes what the watches of the edges show into the caches, and publishes each change for observe.yaml or a user's
 * {@code edge-source}. Watches call it on their event loops.
 *
 * @param ownerId the value of the ownership label on the watched copies: the hub's id, or the owner in a user's route
 */
public record EdgeCacheWriter(
        String ownerId,
        CopyIndex copies,
        EdgeStateIndex edgeStates,
        JobRunIndex jobRuns,
        RestoreGuard restoreGuard,
        ValueInterner interner) {

    /** A PersistentVolumeClaim counts as ready while one of the given StorageClasses delays its binding. */
    void put(String edge, ObjectKey key, ObjectNode object, Set<String> delayedClasses) {
        if (!Ownership.isOwnedBy(ownerId, object)) {
            remove(new CopyKey(edge, key)); // The object has only inherited the label from a copy.
            return;
        }
        ObservedCopy observed = ObservedCopyMapper.of(key, object, delayedClasses, interner);
        CopyKey copy = new CopyKey(edge, observed.source().equals(key) ? observed.source() : key);
        restoreGuard.recordObserved(edge, observed.provenance().count());
        if (key.is(Kind.JOB)) { // Recorded at once, since a Job may be deleted the moment that it ends.
            Optional.of(observed.provenance().sourceUid())
                    .filter(uid -> !uid.isEmpty())
                    .or(() -> jobRuns.startedRun(copy).map(JobRun::uid))
                    .ifPresent(uid -> jobRuns.recordRun(copy, JobRun.of(uid, object.path("status"))));
        }
        copies.recordObserved(copy, observed)
                .ifPresent(type -> edgeStates.changes().publish(new ChangeEvent.OfCopy(type, copy)));
    }

    void remove(CopyKey copy) {
        if (copies.recordGone(copy)) {
            edgeStates.changes().publish(new ChangeEvent.OfCopy(ChangeEvent.Type.CHANGED, copy));
        }
    }

    /** Removes the copies of a kind that a complete list lacks. */
    void retain(String edge, Kind kind, Set<ObjectKey> listed) {
        copies.on(edge, (key, copy) -> key.is(kind) && !listed.contains(key))
                .toList()
                .forEach(this::remove);
    }

    void setSyncState(String edge, Kind kind, Ledger.Entry entry, CacheSyncState sync) {
        EdgeState.Watched watched = new EdgeState.Watched(entry.version(), entry.isCustom(), sync);
        boolean hasChanged = !edgeStates.get(edge).watched(kind).equals(Optional.of(watched));
        edgeStates.recordListing(edge, kind, watched);
        if (hasChanged && !sync.isPending()) {
            edgeStates.changes().publish(new ChangeEvent.OfEdgeKind(new ChangeEvent.EdgeKind(edge, kind)));
        }
    }
}
