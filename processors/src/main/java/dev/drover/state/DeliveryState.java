package dev.drover.state;

import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.delivery.rules.Action;
import dev.drover.delivery.rules.DriftBackoff;
import dev.drover.delivery.rules.EdgeFeedback;
import dev.drover.delivery.rules.RequestOutcome;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How far the delivery of one copy has come: its last write, its problem, and what it waits for.
 *
 * @param lastInSync the last desired state with which the copy was found to be in sync
 * @param refusedFields the fields that the edge named in its last refusal
 * @param pendingOutcome a request's outcome that the next exchange is to follow up
 * @param parkedFor the Namespace, the team's access or the rollout admission that the copy waits for, if any
 */
public record DeliveryState(
        @Nullable LastInSync lastInSync,
        @Nullable Problem problem,
        List<String> refusedFields,
        @Nullable Write write,
        @Nullable PendingOutcome pendingOutcome,
        Action.@Nullable Need parkedFor,
        EdgeFeedback feedback) {

    public static final DeliveryState NONE =
            new DeliveryState(null, null, List.of(), null, null, null, EdgeFeedback.NONE);

    /** How long a write is waited for on the watch, and how long an outcome is fresh enough to act on. */
    public static final Duration WATCH_TIMEOUT = Duration.ofSeconds(10);

    /**
     * The digest is null where no copy is needed: for an unmanaged Namespace, or a Job that has run and gone.
     *
     * @param isOpenToTeam for an unmanaged Namespace, whether the team of its name may use it
     */
    public record LastInSync(DesiredState.Put put, ObservedCopy.@Nullable SpecDigest spec, boolean isOpenToTeam) {
        public LastInSync(DesiredState.Put put, ObservedCopy.@Nullable SpecDigest spec) {
            this(put, spec, false);
        }
    }

    /** The last write. It is whole if it sent the desired body, and not only a patch of the metadata. */
    public record Write(DesiredState desired, boolean isWhole, long version, long time, DriftBackoff repairs) {}

    public record PendingOutcome(DesiredState desired, RequestOutcome outcome, long time) {}

    /** The state of a copy on a pull edge, which follows from the planned action alone. */
    static DeliveryState ofPullCopy(
            @Nullable ObservedCopy observed, DesiredState desired, Action action, @Nullable Problem ofWrite) {
        if (action instanceof Action.InSync inSync && desired.withoutHold() instanceof DesiredState.Put put) {
            return NONE.withInSync(new LastInSync(put, observed == null ? null : observed.spec()), inSync.dropped());
        }
        if (action instanceof Action.Wait wait) {
            DeliveryState waiting = NONE.withProblem(wait.problem());
            return wait.need() == Action.Need.ROLLOUT_ADMISSION ? waiting.parked(wait.need()) : waiting;
        }
        return NONE.withProblem(action instanceof Action.NoOp noOp ? noOp.problem() : ofWrite);
    }

    public boolean isInSyncWithoutCopy() {
        return lastInSync != null && lastInSync.spec() == null;
    }

    public boolean isOpenToTeam() {
        return lastInSync != null && lastInSync.isOpenToTeam();
    }

    /** The drift repairs so far. Empty unless the copy has had this desired state, so that a write is a repair. */
    public Optional<DriftBackoff> repairsOf(DesiredState desired) {
        if (write != null && write.desired().equals(desired)) {
            return Optional.of(write.repairs());
        }
        return lastInSync != null && lastInSync.put().equals(desired)
                ? Optional.of(DriftBackoff.NONE)
                : Optional.empty();
    }

    public DeliveryState withProblem(@Nullable Problem next) {
        return new DeliveryState(lastInSync, next, refusedFields, write, null, null, feedback);
    }

    public DeliveryState withInSync(LastInSync next, @Nullable Problem dropped) {
        return new DeliveryState(next, dropped, List.of(), write, null, null, feedback);
    }

    public DeliveryState withWrite(Write next) {
        return new DeliveryState(null, null, List.of(), next, null, null, feedback);
    }

    public DeliveryState withPendingOutcome(PendingOutcome next) {
        return new DeliveryState(lastInSync, problem, refusedFields, write, next, null, feedback);
    }

    public DeliveryState withRefusal(RequestOutcome.Refused refusal) {
        return new DeliveryState(null, refusal.problem(), refusal.fields(), write, null, null, feedback);
    }

    public DeliveryState parked(Action.Need need) {
        return new DeliveryState(lastInSync, problem, refusedFields, write, null, need, feedback);
    }

    public DeliveryState with(EdgeFeedback next) {
        return next.equals(feedback)
                ? this
                : new DeliveryState(lastInSync, problem, refusedFields, write, pendingOutcome, parkedFor, next);
    }

    /** Whether the last reconcile ended in a hold. */
    public boolean isHeld() {
        return problem == null ? isParkedForRollout() : problem.reason() == ProblemReason.HELD;
    }

    public boolean isParkedForRollout() {
        return parkedFor == Action.Need.ROLLOUT_ADMISSION;
    }

    public boolean isParkedForNamespace() {
        return parkedFor == Action.Need.NAMESPACE;
    }
}
