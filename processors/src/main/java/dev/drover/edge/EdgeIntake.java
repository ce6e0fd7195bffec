package dev.drover.edge;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.kube.Failures;
import dev.drover.kube.Ledger;
import dev.drover.kube.Watch;
import dev.drover.model.CopyKey;
import dev.drover.model.Kind;
import dev.drover.model.Marks;
import dev.drover.model.ObjectKey;
import dev.drover.model.Reason;
import dev.drover.model.Run;
import dev.drover.model.Seen;
import dev.drover.store.EdgeState;
import dev.drover.store.Event;
import dev.drover.store.Listing;
import dev.drover.store.Store;
import java.util.Optional;
import java.util.Set;

/** Puts what the watch of one kind on one edge shows into the store, and tells the routes. */
public final class EdgeIntake implements Watch.Listener {

    private final Store store;
    private final Event.EdgeKind where;
    private final Ledger.Entry entry;
    private final Commons commons;

    public EdgeIntake(Store store, Event.EdgeKind where, Ledger.Entry entry, Commons commons) {
        this.store = store;
        this.where = where;
        this.entry = entry;
        this.commons = commons;
    }

    @Override
    public void saw(ObjectKey key, ObjectNode object) {
        saw(key, object, Set.of());
    }

    /** For a claim, which is ready while one of these StorageClasses delays its binding. */
    void saw(ObjectKey key, ObjectNode object, Set<String> delayedClasses) {
        if (!Marks.isOwnedBy(store.hubId(), object)) {
            gone(key); // It has the label, but only by inheritance.
            return;
        }
        Seen seen = Digest.of(key, object, delayedClasses, commons);
        CopyKey copy = new CopyKey(where.edge(), seen.source().equals(key) ? seen.source() : key);
        store.counter().saw(where.edge(), seen.stamp().count());
        if (key.is(Kind.JOB)) { // At once, since it may be deleted the moment that it ends.
            Optional.of(seen.stamp().sourceUid())
                    .filter(uid -> !uid.isEmpty())
                    .or(() -> store.runs().spent(copy).map(Run::uid))
                    .ifPresent(uid -> store.runs().spend(copy, Run.of(uid, object.path("status"))));
        }
        store.copies().saw(copy, seen).ifPresent(type -> store.edgeFeed().publish(new Event.OfCopy(type, copy)));
    }

    @Override
    public void gone(ObjectKey key) {
        CopyKey copy = new CopyKey(where.edge(), key);
        if (store.copies().lost(copy)) {
            store.edgeFeed().publish(new Event.OfCopy(Event.Type.CHANGED, copy));
        }
    }

    @Override
    public void listed(Set<ObjectKey> keys) {
        store.copies()
                .on(where.edge(), (key, copy) -> key.is(where.kind()) && !keys.contains(key))
                .toList()
                .forEach(copy -> gone(copy.object()));
        announce(Listing.COMPLETE);
    }

    @Override
    public void failed(Throwable cause) {
        fail("the edge cannot list " + where.kind(), cause);
    }

    void fail(String what, Throwable cause) {
        Reason reason = Failures.code(cause) == 403 ? Reason.FORBIDDEN : Reason.UNREACHABLE;
        announce(Listing.failed(reason, what + ": " + Failures.describe(cause)));
    }

    void announce(Listing listing) {
        EdgeState.Watched watched = new EdgeState.Watched(entry.version(), entry.isCustom(), listing);
        boolean isNews = store.edges()
                .get(where.edge())
                .watched(where.kind())
                .filter(watched::equals)
                .isEmpty();
        store.edges().update(where.edge(), state -> state.with(where.kind(), watched));
        if (isNews && !listing.isPending()) {
            store.edgeFeed().publish(new Event.OfEdgeKind(where));
        }
    }
}
