package dev.drover.hub;

import dev.drover.kube.Ledger;
import dev.drover.model.CopyKey;
import dev.drover.plan.Brake;
import dev.drover.plan.Count;
import dev.drover.store.Braking;
import dev.drover.store.Counter;
import dev.drover.store.Store;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Moves the counter and the brake on. Each step is saved in the hub's ledger before it takes effect. */
public final class Safeguards {
    private final Store store;
    private final HubLedger ledger;
    private final Braking braking;
    private final Set<String> concerned = ConcurrentHashMap.newKeySet();
    private final Rounds<CopyKey> reviews = new Rounds<>(this::reviewInTurn);
    private final Rounds<Long> raises = new Rounds<>(this::raiseInTurn);

    public Safeguards(Store store, HubLedger ledger, Braking braking) {
        this.store = store;
        this.ledger = ledger;
        this.braking = braking;
        store.counter().start(LedgerNotes.count(ledger.current()));
        store.brake().set(LedgerNotes.brake(ledger.current()));
    }

    /** Ends once the saved count covers every change that Drover has seen so far. One write serves all who wait. */
    public CompletableFuture<Void> raise() {
        long edits = store.counter().edits();
        return store.counter().covers(edits) ? CompletableFuture.completedFuture(null) : raises.join(List.of(edits));
    }

    private CompletableFuture<Void> raiseInTurn(Supplier<List<Long>> awaitedEdits) {
        Counter counter = store.counter();
        return ledger.update(stored -> {
            if (awaitedEdits.get().stream().allMatch(counter::covers)) {
                return new HubLedger.Change(stored, () -> {});
            }
            long edits = counter.edits();
            Count next =
                    LedgerNotes.count(stored).raise(braking.now(), !counter.hasBeenRaised(), counter.foreignCounts());
            return new HubLedger.Change(LedgerNotes.with(stored, next), () -> counter.raised(next, edits));
        });
    }

    /**
     * Carries out a release, if one has been asked for, and then has the brake look at the fleet and count these
     * removals. In that order, so that a release never lets go of what the brake came to hold after it.
     */
    public CompletableFuture<Void> review(List<CopyKey> removals) {
        return reviews.join(removals);
    }

    private CompletableFuture<Void> reviewInTurn(Supplier<List<CopyKey>> removals) {
        return ledger.update(stored -> stored.note(HubLedger.RELEASE).isEmpty()
                ? brake(stored, store.brake().get(), removals.get())
                : release(stored, removals.get()));
    }

    private HubLedger.Change release(Ledger stored, List<CopyKey> removals) {
        long edits = store.counter().edits();
        Count count =
                LedgerNotes.count(stored).accept(braking.now(), store.counter().foreignCounts());
        Brake released = braking.release(store.brake().get(), count.value());
        HubLedger.Change change =
                brake(LedgerNotes.with(stored.withNote(HubLedger.RELEASE, ""), count), released, removals);
        return new HubLedger.Change(change.next(), () -> {
            change.then().run();
            concerned.addAll(store.counter().raised(count, edits));
            concerned.addAll(released.released().edges());
        });
    }

    private HubLedger.Change brake(Ledger stored, Brake from, List<CopyKey> removals) {
        Brake next = braking.review(from, removals);
        return new HubLedger.Change(
                next.equals(store.brake().get()) ? stored : LedgerNotes.with(stored, next), () -> commit(next));
    }

    private void commit(Brake next) {
        Brake before = store.brake().get();
        store.brake().set(next);
        Set<String> was = before.held().edges();
        Set<String> is = next.held().edges();
        Stream.concat(was.stream(), is.stream())
                .filter(edge -> was.contains(edge) != is.contains(edge))
                .forEach(concerned::add);
        if (before.isEngaged() != next.isEngaged()) {
            store.copies().unwanted().forEach(copy -> concerned.add(copy.edge()));
        }
    }

    /** The edges that have come under the brake, or are free of it or of a restored hub, since this was last asked. */
    public List<String> takeConcerned() {
        List<String> edges = List.copyOf(concerned);
        edges.forEach(concerned::remove);
        return edges;
    }
}
