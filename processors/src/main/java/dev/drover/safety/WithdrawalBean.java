package dev.drover.safety;

import dev.drover.camel.contract.Headers;
import dev.drover.core.CopyKey;
import dev.drover.gate.GateChain;
import dev.drover.safety.DeletionConfirmationGate.Due;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.camel.Header;

/** The Camel bean {@code withdrawals}: grants unwanted copies, a batch at a time, the permit to be deleted. */
public record WithdrawalBean(
        GateChain gates,
        DeletionConfirmationGate confirmationGate,
        BrakeGate brakeGate,
        SafeguardReconciler safeguards,
        FreshReadCoalescer reader) {
    /** The copies that asked, those that have passed every step so far, and whether the hub wants any after all. */
    public record Batch(List<CopyKey> asked, List<Due> passed, boolean isAnyWanted) {
        Batch with(List<Due> stillPassed) {
            return new Batch(asked, stillPassed, isAnyWanted);
        }
    }

    /** A copy that another gate holds asks for no permit. Whatever ends the hold requeues the copy. */
    public boolean needsPermit(@Header(Headers.COPY) CopyKey copy) {
        return confirmationGate.needsPermit(copy) && gates.admitsDeletion(copy);
    }

    /** Passes the copies that a fresh read of the hub does not want either. */
    public CompletableFuture<Batch> confirmWithFreshRead(List<CopyKey> asked) {
        List<CopyKey> admitted = asked.stream().filter(gates::admitsDeletion).toList();
        List<Due> due = confirmationGate.due(admitted);
        if (due.isEmpty() || brakeGate.isWaitingForEdges()) {
            return CompletableFuture.completedFuture(new Batch(asked, List.of(), false));
        }
        return reader.snapshot(due.stream().map(Due::source).toList())
                .thenApply(fresh -> confirmationGate.confirm(due, fresh))
                .thenApply(result -> new Batch(asked, result.confirmed(), result.isAnyWanted()));
    }

    public boolean isAnyWanted(Batch batch) {
        return batch.isAnyWanted();
    }

    /** Passes the copies that the brake has counted and does not hold. */
    public CompletableFuture<Batch> applyBrake(Batch batch) {
        if (batch.passed().isEmpty()) {
            return CompletableFuture.completedFuture(batch);
        }
        // A copy that has had a permit, and whose removal the edge refused, has been counted.
        List<CopyKey> uncounted = batch.passed().stream()
                .filter(due -> due.verdict().permit().isEmpty())
                .map(Due::key)
                .toList();
        return safeguards.review(uncounted).handle((saved, failure) -> {
            if (failure != null) {
                batch.passed().forEach(due -> confirmationGate.deny(due, SafeguardBean.unsaved(failure)));
                return batch.with(List.of());
            }
            return batch.with(batch.passed().stream()
                    .filter(due -> gates.admitsDeletion(due.key()))
                    .toList());
        });
    }

    /** Grants a permit to each copy that has passed, and returns all the copies that asked. */
    public List<CopyKey> grantPermits(Batch batch) {
        batch.passed().forEach(confirmationGate::grant);
        return batch.asked();
    }
}
