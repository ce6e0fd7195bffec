package dev.drover.preview;

import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The preview of one copy that is wanted or exists on an edge: its state, and the change that Drover would make.
 *
 * @param source the hub object of the copy
 * @param policies the policies that want the copy; none for a Namespace that only its contents need
 * @param problem taken from the statuses on the hub if only the running Drover can meet it, as with a refusal
 */
public record CopyPlan(
        CopyKey copy,
        ObjectKey source,
        boolean isWanted,
        List<ObjectKey> policies,
        @Nullable PlannedChange change,
        @Nullable Problem problem) {

    /** Ready, Pending, Unwanted, or the reason of its problem. */
    public String state() {
        if (problem != null) {
            return problem.reason().text();
        }
        if (change != null && change.isHeld()) {
            return ProblemReason.HELD.text();
        }
        if (!isWanted) {
            return "Unwanted";
        }
        return change == null ? "Ready" : "Pending";
    }

    public String message() {
        if (problem != null) {
            return problem.message();
        }
        if (change == null) {
            return isWanted ? "" : "it is being deleted on the edge";
        }
        String outcome = change.verb().participle();
        return change.isHeld() ? "it would be " + outcome + ", but " + change.hold() : "it is to be " + outcome;
    }

    /** The problem that keeps the copy from changing. A copy that is delivered but not ready has none. */
    public Optional<Problem> blockingProblem() {
        return Optional.ofNullable(problem)
                .filter(each -> change == null
                        && each.reason() != ProblemReason.NOT_READY
                        && each.reason() != ProblemReason.DROPPED);
    }

    CopyPlan withProblem(@Nullable Problem next) {
        return new CopyPlan(copy, source, isWanted, policies, change, next);
    }
}
