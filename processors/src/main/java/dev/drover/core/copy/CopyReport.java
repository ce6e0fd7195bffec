package dev.drover.core.copy;

import dev.drover.core.CopyKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.ObservedCopy.StatusDigest;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * The state of one wanted copy, as the input to status aggregation and to rollouts.
 *
 * @param isCurrent whether the edge is reachable, and holds the hub object's latest content in full
 * @param problem why the copy is not current; null while a change is in progress. For a current copy, a warning
 * @param statusDigest the copy's status as last observed
 * @param share the edge's share of the replicas, if the object's replicas are divided and the copy is current
 */
public record CopyReport(
        CopyKey copy, boolean isCurrent, @Nullable Problem problem, StatusDigest statusDigest, OptionalInt share) {
    public CopyReport(CopyKey copy, boolean isCurrent, @Nullable Problem problem, StatusDigest statusDigest) {
        this(copy, isCurrent, problem, statusDigest, OptionalInt.empty());
    }

    public String edge() {
        return copy.edge();
    }

    public boolean isInProgress() {
        return !isCurrent && problem == null;
    }

    public boolean isObserved() {
        return isCurrent && statusDigest.isObserved();
    }

    public boolean isReady() {
        return isCurrent && statusDigest.notReadyReason() == null;
    }

    /** A problem that blocks nothing: the fields that the copy was sent without, under {@code unknownFields: Warn}. */
    public Optional<Problem> warning() {
        return Optional.ofNullable(isCurrent ? problem : null);
    }

    /** Why the copy is not ready. Empty if the copy is ready, or if a change is merely in progress. */
    public Optional<Problem> notReadyProblem() {
        Optional<String> reason = Optional.ofNullable(statusDigest.notReadyReason());
        return isCurrent ? reason.map(why -> new Problem(ProblemReason.NOT_READY, why)) : Optional.ofNullable(problem);
    }
}
