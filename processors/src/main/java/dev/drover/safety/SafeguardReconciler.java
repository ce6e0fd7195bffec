package dev.drover.safety;

import dev.drover.core.CopyKey;
import dev.drover.core.copy.HubEpoch;
import dev.drover.hub.HubLedger;
import dev.drover.hub.HubLedger.Change;
import dev.drover.ledger.HubLedgerCodec;
import dev.drover.ledger.Ledger;
import dev.drover.safety.rules.DeletionBrake;
import dev.drover.safety.rules.DeletionBrakes;
import dev.drover.state.BrakeState;
import dev.drover.state.ChangeLog;
import dev.drover.state.RestoreGuard;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Advances the hub's counter and the deletion brakes, and saves each step in the hub's ledger before it takes effect.
 * Any thread may call it, since the ledger runs one update at a time.
 */
public final class SafeguardReconciler {
    private final RestoreGuard restoreGuard;
    private final BrakeState brakeState;
    private final HubLedger ledger;
    private final BrakeGate brakeGate;
    private final ChangeLog<String> affectedEdges = new ChangeLog<>();
    private final CallCoalescer<CopyKey> reviews = new CallCoalescer<>(this::saveReview);
    private final CallCoalescer<Long> raises = new CallCoalescer<>(this::saveRaise);

    public SafeguardReconciler(
            RestoreGuard restoreGuard, BrakeState brakeState, HubLedger ledger, BrakeGate brakeGate) {
        this.restoreGuard = restoreGuard;
        this.brakeState = brakeState;
        this.ledger = ledger;
        this.brakeGate = brakeGate;
        restoreGuard.start(HubLedgerCodec.epoch(ledger.current()));
        brakeState.set(HubLedgerCodec.brakes(ledger.current()));
    }

    /** Completes once the saved count covers every change that Drover has seen. One write serves all who wait. */
    public CompletableFuture<Void> raise() {
        long edits = restoreGuard.edits();
        return restoreGuard.covers(edits) ? CompletableFuture.completedFuture(null) : raises.join(List.of(edits));
    }

    private CompletableFuture<Void> saveRaise(Supplier<List<Long>> awaitedEdits) {
        return ledger.update(stored -> {
            if (awaitedEdits.get().stream().allMatch(restoreGuard::covers)) {
                return new Change(stored, () -> {});
            }
            long edits = restoreGuard.edits();
            HubEpoch next = HubLedgerCodec.epoch(stored)
                    .raise(brakeGate.now(), !restoreGuard.hasBeenRaised(), restoreGuard.foreignCounts());
            return new Change(HubLedgerCodec.with(stored, next), () -> restoreGuard.recordRaised(next, edits));
        });
    }

    /**
     * Carries out a release, if one has been asked for, and then has the brake check the fleet and count these
     * removals. In that order, a release never lets go of what the brake came to hold after it.
     */
    public CompletableFuture<Void> review(List<CopyKey> removals) {
        return reviews.join(removals);
    }

    private CompletableFuture<Void> saveReview(Supplier<List<CopyKey>> removals) {
        return ledger.update(stored -> stored.value(HubLedger.RELEASE).isEmpty()
                ? brake(stored, brakeState.get(), removals.get())
                : release(stored, removals.get()));
    }

    private Change release(Ledger stored, List<CopyKey> removals) {
        long edits = restoreGuard.edits();
        HubEpoch epoch = HubLedgerCodec.epoch(stored).accept(brakeGate.now(), restoreGuard.foreignCounts());
        DeletionBrakes released = brakeGate.release(brakeState.get(), epoch.value());
        Change change = brake(HubLedgerCodec.with(stored.withValue(HubLedger.RELEASE, ""), epoch), released, removals);
        return new Change(change.next(), () -> {
            change.then().run();
            affectedEdges.append(restoreGuard.recordRaised(epoch, edits));
            released.byOwner().values().stream()
                    .map(DeletionBrake::released)
                    .filter(scope -> scope.count() == epoch.value())
                    .forEach(scope -> affectedEdges.append(scope.edges()));
        });
    }

    private Change brake(Ledger stored, DeletionBrakes from, List<CopyKey> removals) {
        DeletionBrakes next = brakeGate.review(from, removals);
        return new Change(
                next.equals(brakeState.get()) ? stored : HubLedgerCodec.with(stored, next), () -> commit(next));
    }

    private void commit(DeletionBrakes next) {
        DeletionBrakes before = brakeState.get();
        brakeState.set(next);
        Set<String> wereEngaged = before.engagedOwners();
        Set<String> areEngaged = next.engagedOwners();
        Stream.concat(wereEngaged.stream(), areEngaged.stream())
                .forEach(owner -> affectedEdges.append(inOnlyOne(
                        before.of(owner).held().edges(), next.of(owner).held().edges())));
        List<String> switched = inOnlyOne(wereEngaged, areEngaged);
        if (!switched.isEmpty()) {
            affectedEdges.append(brakeGate.edgesWithUnwantedCopiesOf(switched));
        }
    }

    private static List<String> inOnlyOne(Set<String> one, Set<String> other) {
        return Stream.concat(one.stream(), other.stream())
                .filter(name -> one.contains(name) != other.contains(name) && !name.equals(DeletionBrake.Scope.ANY))
                .toList();
    }

    /** Follows the edges that come under the brake, or get free of the brake or of a restored hub. */
    ChangeLog<String>.Cursor newAffectedEdgesCursor() {
        return affectedEdges.newCursor();
    }
}
