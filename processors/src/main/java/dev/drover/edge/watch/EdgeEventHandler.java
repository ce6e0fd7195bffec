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
import dev.drover.state.EdgeState;
import dev.drover.state.Store;
import java.util.Optional;
import java.util.Set;

/** Puts what the watch of one kind on one edge shows into the store, and tells the routes. */
public final class EdgeEventHandler implements ListWatch.Listener {

    private final Store store;
    private final ChangeEvent.EdgeKind where;
    private final Ledger.Entry entry;
    private final ValueInterner interner;

    public EdgeEventHandler(Store store, ChangeEvent.EdgeKind where, Ledger.Entry entry, ValueInterner interner) {
        this.store = store;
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
        if (!Ownership.isOwnedBy(store.hubId(), object)) {
            gone(key); // It has the label, but only by inheritance.
            return;
        }
        ObservedCopy observed = ObservedCopyMapper.of(key, object, delayedClasses, interner);
        CopyKey copy = new CopyKey(where.edge(), observed.source().equals(key) ? observed.source() : key);
        store.counter().saw(where.edge(), observed.stamp().count());
        if (key.is(Kind.JOB)) { // At once, since it may be deleted the moment that it ends.
            Optional.of(observed.stamp().sourceUid())
                    .filter(uid -> !uid.isEmpty())
                    .or(() -> store.runs().spent(copy).map(JobRun::uid))
                    .ifPresent(uid -> store.runs().spend(copy, JobRun.of(uid, object.path("status"))));
        }
        store.copies()
                .saw(copy, observed)
                .ifPresent(type -> store.edgeFeed().publish(new ChangeEvent.OfCopy(type, copy)));
    }

    @Override
    public void gone(ObjectKey key) {
        CopyKey copy = new CopyKey(where.edge(), key);
        if (store.copies().lost(copy)) {
            store.edgeFeed().publish(new ChangeEvent.OfCopy(ChangeEvent.Type.CHANGED, copy));
        }
    }

    @Override
    public void listed(Set<ObjectKey> keys) {
        store.copies()
                .on(where.edge(), (key, copy) -> key.is(where.kind()) && !keys.contains(key))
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
        boolean isNews = store.edges()
                .get(where.edge())
                .watched(where.kind())
                .filter(watched::equals)
                .isEmpty();
        store.edges().update(where.edge(), state -> state.with(where.kind(), watched));
        if (isNews && !listing.isPending()) {
            store.edgeFeed().publish(new ChangeEvent.OfEdgeKind(where));
        }
    }
}
