package dev.drover.camel;

import dev.drover.hub.HubReader;
import dev.drover.hub.Safeguards;
import dev.drover.model.CopyKey;
import dev.drover.store.Braking;
import dev.drover.store.Holds;
import dev.drover.store.Permits;
import dev.drover.store.Rollouts;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.camel.Header;

/** The bean {@code withdrawals}: the steps by which unwanted copies, a batch at a time, get their permits. */
public final class WithdrawalBean {
    /**
     * The copies that asked for a permit, and those of them that have passed every step so far.
     *
     * @param isAnyWanted whether the fresh read of the hub wants any of them after all
     */
    public record Batch(List<CopyKey> asked, List<Permits.Due> passed, boolean isAnyWanted) {
        Batch with(List<Permits.Due> stillPassed) {
            return new Batch(asked, stillPassed, isAnyWanted);
        }
    }

    private final Permits permits;
    private final Holds holds;
    private final Rollouts rollouts;
    private final Braking braking;
    private final Safeguards safeguards;
    private final HubReader reader;

    WithdrawalBean(
            Permits permits, Holds holds, Rollouts rollouts, Braking braking, Safeguards safeguards, HubReader reader) {
        this.permits = permits;
        this.holds = holds;
        this.rollouts = rollouts;
        this.braking = braking;
        this.safeguards = safeguards;
        this.reader = reader;
    }

    /** A copy that is held back asks for none. Whatever ends the hold sends it round again. */
    public boolean needsPermit(@Header(Headers.COPY) CopyKey copy) {
        return permits.isNeeded(copy) && isFree(copy);
    }

    private boolean isFree(CopyKey copy) {
        return !holds.keepsUnwanted(copy) && !rollouts.keepsUnwanted(copy) && !braking.holds(copy);
    }

    /** Passes those that a fresh read of the hub does not want either. */
    public CompletableFuture<Batch> confirm(List<CopyKey> asked) {
        List<Permits.Due> due = permits.due(asked.stream().filter(this::isFree).toList());
        if (due.isEmpty() || braking.isMustering()) {
            return CompletableFuture.completedFuture(new Batch(asked, List.of(), false));
        }
        return reader.snapshot(due.stream().map(Permits.Due::source).toList())
                .thenApply(fresh -> permits.confirm(due, fresh))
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
                .map(Permits.Due::key)
                .toList();
        return safeguards.review(uncounted).handle((saved, failure) -> {
            if (failure != null) {
                batch.passed().forEach(due -> permits.deny(due, SafeguardBean.unsaved(failure)));
                return batch.with(List.of());
            }
            return batch.with(
                    batch.passed().stream().filter(due -> isFree(due.key())).toList());
        });
    }

    /** Returns all that asked. */
    public List<CopyKey> permit(Batch batch) {
        batch.passed().forEach(permits::grant);
        return batch.asked();
    }
}
