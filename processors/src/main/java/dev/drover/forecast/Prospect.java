package dev.drover.forecast;

import dev.drover.model.CopyKey;
import dev.drover.model.ObjectKey;
import dev.drover.model.Problem;
import dev.drover.model.Reason;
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
public record Prospect(
        CopyKey copy,
        ObjectKey source,
        boolean isWanted,
        List<ObjectKey> policies,
        @Nullable Change change,
        @Nullable Problem problem) {

    /** Ready, Pending, Unwanted, or the reason of its problem. */
    public String state() {
        if (problem != null) {
            return problem.reason().word();
        }
        if (change != null && change.isHeld()) {
            return Reason.HELD.word();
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
                .filter(each -> change == null && each.reason() != Reason.NOT_READY && each.reason() != Reason.DROPPED);
    }

    Prospect with(@Nullable Problem next) {
        return new Prospect(copy, source, isWanted, policies, change, next);
    }
}
