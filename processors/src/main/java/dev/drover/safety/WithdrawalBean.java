package dev.drover.safety;

import dev.drover.camel.contract.Headers;
import dev.drover.core.CopyKey;
import dev.drover.gate.GateChain;
import dev.drover.hub.HubReader;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.camel.Header;

/** The bean {@code withdrawals}: the steps by which unwanted copies, a batch at a time, get their permits. */
public record WithdrawalBean(
        GateChain gates,
        DeletionConfirmationGate confirmationGate,
        BrakeGate brakeGate,
        SafeguardReconciler safeguards,
        HubReader reader) {
    /**
     * The copies that asked for a permit, and those of them that have passed every step so far.
     *
     * @param isAnyWanted whether the fresh read of the hub wants any of them after all
     */
    public record Batch(List<CopyKey> asked, List<DeletionConfirmationGate.Due> passed, boolean isAnyWanted) {
        Batch with(List<DeletionConfirmationGate.Due> stillPassed) {
            return new Batch(asked, stillPassed, isAnyWanted);
        }
    }

    /** A copy that is held back asks for none. Whatever ends the hold sends it round again. */
    public boolean needsPermit(@Header(Headers.COPY) CopyKey copy) {
        return confirmationGate.isNeeded(copy) && gates.admitsDeletion(copy);
    }

    /** Passes those that a fresh read of the hub does not want either. */
    public CompletableFuture<Batch> confirm(List<CopyKey> asked) {
        List<DeletionConfirmationGate.Due> due = confirmationGate.due(
                asked.stream().filter(gates::admitsDeletion).toList());
        if (due.isEmpty() || brakeGate.isMustering()) {
            return CompletableFuture.completedFuture(new Batch(asked, List.of(), false));
        }
        return reader.snapshot(
                        due.stream().map(DeletionConfirmationGate.Due::source).toList())
                .thenApply(fresh -> confirmationGate.confirm(due, fresh))
                .thenApply(result -> new Batch(asked, result.confirmed(), result.isAnyWanted()));
    }

    public boolean isAnyWanted(Batch batch) {
        return batch.isAnyWanted();
    }

    /** Passes those that the brake has counted and does not hold. */
    public CompletableFuture<Batch> brake(Batch batch) {
        if (batch.passed().isEmpty()) {
            return CompletableFuture.completedFuture(batch);
        }
        // One that has had a permit, and whose removal the edge refused, has been counted.
        List<CopyKey> uncounted = batch.passed().stream()
                .filter(due -> due.wish().permit().isEmpty())
                .map(DeletionConfirmationGate.Due::key)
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

    /** Returns all that asked. */
    public List<CopyKey> permit(Batch batch) {
        batch.passed().forEach(confirmationGate::grant);
        return batch.asked();
    }
}
