package dev.drover.state;

import dev.drover.core.Problem;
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
 * @param proof the last desired state with which the copy was found to be in sync
 * @param refusedFields the fields that the edge named in its last refusal
 * @param step a request's outcome that the next exchange is to follow up
 * @param parkedFor the Namespace or the rollout admission that the copy waits for, if any
 */
public record DeliveryState(
        @Nullable Proof proof,
        @Nullable Problem problem,
        List<String> refusedFields,
        @Nullable Write write,
        @Nullable Step step,
        Action.@Nullable Need parkedFor,
        EdgeFeedback feedback) {

    public static final DeliveryState NONE =
            new DeliveryState(null, null, List.of(), null, null, null, EdgeFeedback.NONE);

    /** How long a write is waited for on the watch, and how long an outcome is fresh enough to act on. */
    public static final Duration PATIENCE = Duration.ofSeconds(10);

    /** The digest is null where no copy is needed: for an unmanaged Namespace, or a Job that has run and gone. */
    public record Proof(DesiredState.Put put, ObservedCopy.@Nullable Shape shape) {}

    /** The last write. It is whole if it sent the desired body, and not only a patch of the metadata. */
    public record Write(DesiredState order, boolean isWhole, long version, long time, DriftBackoff repairs) {}

    public record Step(DesiredState order, RequestOutcome outcome, long time) {}

    /** The state of a copy on a pull edge, which follows from the planned action alone. */
    static DeliveryState ofPullCopy(
            @Nullable ObservedCopy observed, DesiredState desired, Action action, @Nullable Problem ofWrite) {
        if (action instanceof Action.Right right && desired.intent() instanceof DesiredState.Put put) {
            return NONE.withProof(new Proof(put, observed == null ? null : observed.shape()), right.dropped());
        }
        if (action instanceof Action.Wait wait) {
            DeliveryState waiting = NONE.withProblem(wait.problem());
            return wait.need() == Action.Need.ROLLOUT_ADMISSION ? waiting.parked(wait.need()) : waiting;
        }
        return NONE.withProblem(action instanceof Action.Rest rest ? rest.problem() : ofWrite);
    }

    public boolean isMetWithoutCopy() {
        return proof != null && proof.shape() == null;
    }

    /** The drift repairs so far. Empty unless the copy has had this desired state, so that a write is a repair. */
    public Optional<DriftBackoff> repairsOf(DesiredState desired) {
        if (write != null && write.order().equals(desired)) {
            return Optional.of(write.repairs());
        }
        return proof != null && proof.put().equals(desired) ? Optional.of(DriftBackoff.NONE) : Optional.empty();
    }

    public DeliveryState withProblem(@Nullable Problem next) {
        return new DeliveryState(proof, next, refusedFields, write, null, null, feedback);
    }

    public DeliveryState withProof(Proof next, @Nullable Problem dropped) {
        return new DeliveryState(next, dropped, List.of(), write, null, null, feedback);
    }

    public DeliveryState withWrite(Write next) {
        return new DeliveryState(null, null, List.of(), next, null, null, feedback);
    }

    public DeliveryState withStep(Step next) {
        return new DeliveryState(proof, problem, refusedFields, write, next, null, feedback);
    }

    public DeliveryState withRefusal(RequestOutcome.Refused refusal) {
        return new DeliveryState(null, refusal.problem(), refusal.fields(), write, null, null, feedback);
    }

    public DeliveryState parked(Action.Need need) {
        return new DeliveryState(proof, problem, refusedFields, write, null, need, feedback);
    }

    public DeliveryState with(EdgeFeedback next) {
        return next.equals(feedback)
                ? this
                : new DeliveryState(proof, problem, refusedFields, write, step, parkedFor, next);
    }

    public boolean isParked() {
        return parkedFor == Action.Need.NAMESPACE;
    }
}
