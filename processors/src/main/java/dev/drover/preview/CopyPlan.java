package dev.drover.preview;

import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One copy that is wanted or held: how it is doing, and what would be done about it.
 *
 * @param source its hub object
 * @param policies those that want it; none for a Namespace that only its contents need
 * @param problem one that only the running Drover can meet, such as a refusal, is as the hub lists it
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
            return problem.reason().word();
        }
        if (change != null && change.isHeld()) {
            return ProblemReason.HELD.word();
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
        String fate = change.verb().participle();
        return change.isHeld() ? "it would be " + fate + ", but " + change.hold() : "it is to be " + fate;
    }

    /** Why the copy cannot change, if that is so. A copy that is delivered and not ready has no obstacle. */
    public Optional<Problem> obstacle() {
        return Optional.ofNullable(problem)
                .filter(each -> change == null
                        && each.reason() != ProblemReason.NOT_READY
                        && each.reason() != ProblemReason.DROPPED);
    }

    CopyPlan with(@Nullable Problem next) {
        return new CopyPlan(copy, source, isWanted, policies, change, next);
    }
}
