package dev.drover.safety;

import dev.drover.camel.contract.Headers;
import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.delivery.rules.Action;
import dev.drover.delivery.rules.RequestOutcome;
import dev.drover.hub.HubLedger;
import dev.drover.kube.ClientExceptions;
import dev.drover.safety.rules.DeletionBrakes;
import dev.drover.state.BrakeState;
import dev.drover.state.ChangeLog;
import dev.drover.state.CopyQueries;
import dev.drover.state.RestoreGuard;
import dev.drover.state.WriteFreeze;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.camel.Body;
import org.apache.camel.Exchange;

/**
 * The Camel bean {@code safeguards}: raises the hub's counter before a write, reconciles the deletion brake, and acts
 * on {@code drover release}. Only the safeguards route polls it, one exchange at a time.
 */
public final class SafeguardBean {
    private static final Duration REVIEW_INTERVAL = Duration.ofMillis(500);
    private static final Duration MAX_REVIEW_INTERVAL = Duration.ofSeconds(20);
    private static final int REST_PER_REVIEW = 4;

    private final CopyQueries copies;
    private final RestoreGuard restoreGuard;
    private final WriteFreeze writeFreeze;
    private final BrakeState brakeState;
    private final HubLedger ledger;
    private final SafeguardReconciler safeguards;
    private final ChangeLog<String>.Cursor affectedEdges;
    private volatile Duration lastReview = Duration.ZERO;
    private volatile Set<String> wereEngaged = Set.of();

    public SafeguardBean(
            CopyQueries copies,
            RestoreGuard restoreGuard,
            WriteFreeze writeFreeze,
            BrakeState brakeState,
            HubLedger ledger,
            SafeguardReconciler safeguards) {
        this.copies = copies;
        this.restoreGuard = restoreGuard;
        this.writeFreeze = writeFreeze;
        this.brakeState = brakeState;
        this.ledger = ledger;
        this.safeguards = safeguards;
        this.affectedEdges = safeguards.newAffectedEdgesCursor();
    }

    public CompletableFuture<Void> readLedger() {
        return ledger.refresh();
    }

    /** Passes the body on once the counter has risen. */
    public CompletableFuture<Object> raiseCounter(@Body Object change) {
        return safeguards.raise().thenApply(raised -> change);
    }

    /**
     * Starts a raise for a changed hub object that has a copy to follow it, and does not wait. The listings of a start
     * cause none. If the raise fails, the copy's own exchange tries again and shows why.
     */
    @SuppressWarnings("FutureReturnValueIgnored")
    public void startRaisingCounter(ObjectKey changed) {
        if (restoreGuard.hasBeenRaised() && copies.of(changed).stream().anyMatch(this::followsChanges)) {
            safeguards.raise();
        }
    }

    private boolean followsChanges(CopyKey key) {
        return writeFreeze.reason(key.edge()).isEmpty()
                && copies.matches(key, copy -> copy.isWantedNow() && copy.rendering() != null);
    }

    /** Raises the counter if an edge's ledger is waiting for that. */
    public CompletableFuture<Void> raiseCounterIfRequested() {
        return restoreGuard.isRaiseRequested() ? safeguards.raise() : CompletableFuture.completedFuture(null);
    }

    /** Replaces a write with a failed outcome, because the counter could not be raised for it. */
    public void failWrite(Exchange exchange) {
        RequestOutcome outcome = new RequestOutcome.PrerequisiteMissing(
                Action.Need.TIME, unsaved(exchange.getProperty(Exchange.EXCEPTION_CAUGHT, Throwable.class)));
        exchange.getMessage().setBody(outcome);
        Headers.setCase(exchange.getMessage(), outcome);
    }

    public static Problem unsaved(Throwable failure) {
        String cause = ClientExceptions.describe(failure);
        return new Problem(ProblemReason.HELD, "it waits, because the hub's ledger cannot be written: " + cause);
    }

    public CompletableFuture<Void> reconcile() {
        long began = System.nanoTime();
        return safeguards.review(List.of()).thenRun(() -> lastReview = Duration.ofNanos(System.nanoTime() - began));
    }

    /** An engaged brake looks at every copy that waits, so in a large fleet its reviews are spaced by their cost. */
    public Duration nextReview() {
        Duration paced = brakeState.get().isEngaged() ? lastReview.multipliedBy(REST_PER_REVIEW) : Duration.ZERO;
        return Collections.max(List.of(REVIEW_INTERVAL, Collections.min(List.of(paced, MAX_REVIEW_INTERVAL))));
    }

    /** A line for the log for each brake that has engaged or let go since the last poll. */
    public List<String> pollBrakeMessages() {
        DeletionBrakes brakes = brakeState.get();
        Set<String> before = wereEngaged;
        Set<String> now = brakes.engagedOwners();
        wereEngaged = now;
        return Stream.concat(before.stream(), now.stream())
                .filter(owner -> before.contains(owner) != now.contains(owner))
                .map(owner -> "The " + DeletionBrakes.nameOf(owner)
                        + (now.contains(owner) ? " is engaged: " + brakes.cause(owner) : " has let go"))
                .toList();
    }

    /** Moves this bean's cursor on, and returns the edges for which a hold has begun or ended since the last poll. */
    public List<String> pollAffectedEdges() {
        return affectedEdges.advance();
    }
}
