package dev.drover.store;

import dev.drover.model.Order;
import dev.drover.model.Problem;
import dev.drover.model.Seen;
import dev.drover.plan.Action;
import dev.drover.plan.EdgeFeedback;
import dev.drover.plan.Outcome;
import dev.drover.plan.Repairs;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How far the delivery of one copy has come.
 *
 * @param proof the last order that was found to be met
 * @param refusedFields those that the edge named in its last refusal
 * @param step an outcome that the next exchange is to follow up
 * @param parkedFor its Namespace or its turn, if it waits for one of those
 */
public record Progress(
        @Nullable Proof proof,
        @Nullable Problem problem,
        List<String> refusedFields,
        @Nullable Write write,
        @Nullable Step step,
        Action.@Nullable Need parkedFor,
        EdgeFeedback feedback) {

    public static final Progress NONE = new Progress(null, null, List.of(), null, null, null, EdgeFeedback.NONE);

    /** How long a write is waited for on the watch, and how long an outcome is fresh enough to act on. */
    public static final Duration PATIENCE = Duration.ofSeconds(10);

    /** The shape is null where no copy is needed: for another's Namespace, or a Job that has run and gone. */
    public record Proof(Order.Put put, Seen.@Nullable Shape shape) {}

    /** It is whole if it sent the order's body. */
    public record Write(Order order, boolean isWhole, long version, long time, Repairs repairs) {}

    public record Step(Order order, Outcome outcome, long time) {}

    boolean isMetWithoutCopy() {
        return proof != null && proof.shape() == null;
    }

    /** The repairs so far, if writing this order would be one: it has been met, or written, before. */
    public Optional<Repairs> repairsOf(Order order) {
        if (write != null && write.order().equals(order)) {
            return Optional.of(write.repairs());
        }
        return proof != null && proof.put().equals(order) ? Optional.of(Repairs.NONE) : Optional.empty();
    }

    public Progress withProblem(@Nullable Problem next) {
        return new Progress(proof, next, refusedFields, write, null, null, feedback);
    }

    public Progress withProof(Proof next, @Nullable Problem dropped) {
        return new Progress(next, dropped, List.of(), write, null, null, feedback);
    }

    public Progress withWrite(Write next) {
        return new Progress(null, null, List.of(), next, null, null, feedback);
    }

    public Progress withStep(Step next) {
        return new Progress(proof, problem, refusedFields, write, next, null, feedback);
    }

    public Progress withRefusal(Outcome.Refused refusal) {
        return new Progress(null, refusal.problem(), refusal.fields(), write, null, null, feedback);
    }

    public Progress parked(Action.Need need) {
        return new Progress(proof, problem, refusedFields, write, null, need, feedback);
    }

    Progress with(EdgeFeedback next) {
        return next.equals(feedback) ? this : new Progress(proof, problem, refusedFields, write, step, parkedFor, next);
    }

    boolean isParked() {
        return parkedFor == Action.Need.NAMESPACE;
    }
}
