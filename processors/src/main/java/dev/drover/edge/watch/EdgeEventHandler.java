package dev.drover.edge.watch;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CopyKey;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.JobRun;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.watch.ListWatch;
import dev.drover.ledger.Ledger;
import dev.drover.state.CacheSyncState;
import dev.drover.state.ChangeEvent;
import dev.drover.state.CopyIndex;
import dev.drover.state.EdgeState;
import dev.drover.state.EdgeStateIndex;
import dev.drover.state.HubQueries;
import dev.drover.state.JobRunIndex;
import dev.drover.state.RestoreGuard;
import java.util.Optional;
import java.util.Set;

/** Puts what the watch of one kind on one edge shows into the store, and tells the routes. */
public final class EdgeEventHandler implements ListWatch.Listener {

    private final HubQueries hub;
    private final CopyIndex copies;
    private final EdgeStateIndex edgeStates;
    private final JobRunIndex jobRuns;
    private final RestoreGuard restoreGuard;
    private final ChangeEvent.EdgeKind where;
    private final Ledger.Entry entry;
    private final ValueInterner interner;

    public EdgeEventHandler(
            HubQueries hub,
            CopyIndex copies,
            EdgeStateIndex edgeStates,
            JobRunIndex jobRuns,
            RestoreGuard restoreGuard,
            ChangeEvent.EdgeKind where,
            Ledger.Entry entry,
            ValueInterner interner) {
        this.hub = hub;
        this.copies = copies;
        this.edgeStates = edgeStates;
        this.jobRuns = jobRuns;
        this.restoreGuard = restoreGuard;
        this.where = where;
        this.entry = entry;
        this.interner = interner;
    }

    @Override
    public void saw(ObjectKey key, ObjectNode object) {
        saw(key, object, Set.of());
    }

    /** For a claim, which is ready while one of these StorageClasses delays its binding. */
    void saw(ObjectKey key, ObjectNode object, Set<String> delayedClasses) {
        if (!Ownership.isOwnedBy(hub.id(), object)) {
            gone(key); // It has the label, but only by inheritance.
            return;
        }
        ObservedCopy observed = ObservedCopyMapper.of(key, object, delayedClasses, interner);
        CopyKey copy = new CopyKey(where.edge(), observed.source().equals(key) ? observed.source() : key);
        restoreGuard.saw(where.edge(), observed.stamp().count());
        if (key.is(Kind.JOB)) { // At once, since it may be deleted the moment that it ends.
            Optional.of(observed.stamp().sourceUid())
                    .filter(uid -> !uid.isEmpty())
                    .or(() -> jobRuns.spent(copy).map(JobRun::uid))
                    .ifPresent(uid -> jobRuns.spend(copy, JobRun.of(uid, object.path("status"))));
        }
        copies.saw(copy, observed).ifPresent(type -> edgeStates.changes().publish(new ChangeEvent.OfCopy(type, copy)));
    }

    @Override
    public void gone(ObjectKey key) {
        CopyKey copy = new CopyKey(where.edge(), key);
        if (copies.lost(copy)) {
            edgeStates.changes().publish(new ChangeEvent.OfCopy(ChangeEvent.Type.CHANGED, copy));
        }
    }

    @Override
    public void listed(Set<ObjectKey> keys) {
        copies.on(where.edge(), (key, copy) -> key.is(where.kind()) && !keys.contains(key))
                .toList()
                .forEach(copy -> gone(copy.object()));
        announce(CacheSyncState.COMPLETE);
    }

    @Override
    public void failed(Throwable cause) {
        fail("the edge cannot list " + where.kind(), cause);
    }

    void fail(String what, Throwable cause) {
        ProblemReason reason =
                ClientExceptions.code(cause) == 403 ? ProblemReason.FORBIDDEN : ProblemReason.UNREACHABLE;
        announce(CacheSyncState.failed(reason, what + ": " + ClientExceptions.describe(cause)));
    }

    void announce(CacheSyncState listing) {
        EdgeState.Watched watched = new EdgeState.Watched(entry.version(), entry.isCustom(), listing);
        boolean isNews = edgeStates
                .get(where.edge())
                .watched(where.kind())
                .filter(watched::equals)
                .isEmpty();
        edgeStates.recordListing(where.edge(), where.kind(), watched);
        if (isNews && !listing.isPending()) {
            edgeStates.changes().publish(new ChangeEvent.OfEdgeKind(where));
        }
    }
}
