package dev.drover.core.copy;

import dev.drover.core.CopyKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * All that status knows of one copy that a policy wants.
 *
 * @param isCurrent whether the edge is in contact, and holds the whole of what the hub holds now
 * @param problem why it is not current; with none, a change is on its way. Of a current copy, a mere warning
 * @param condition the last that was seen of it
 * @param share the replicas that fall to its edge, if the object's are divided and the copy is current
 */
public record CopyReport(
        CopyKey copy,
        boolean isCurrent,
        @Nullable Problem problem,
        ObservedCopy.Condition condition,
        OptionalInt share) {
    public CopyReport(CopyKey copy, boolean isCurrent, @Nullable Problem problem, ObservedCopy.Condition condition) {
        this(copy, isCurrent, problem, condition, OptionalInt.empty());
    }

    public String edge() {
        return copy.edge();
    }

    public boolean isInMotion() {
        return !isCurrent && problem == null;
    }

    public boolean isObserved() {
        return isCurrent && condition.isObserved();
    }

    public boolean isReady() {
        return isCurrent && condition.waitsFor() == null;
    }

    /** A problem that blocks nothing: the fields that it goes without, under {@code unknownFields: Warn}. */
    public Optional<Problem> warning() {
        return Optional.ofNullable(isCurrent ? problem : null);
    }

    /** What keeps it from being ready, if more than a moment's wait does. */
    public Optional<Problem> obstacle() {
        return isCurrent
                ? Optional.ofNullable(condition.waitsFor()).map(why -> new Problem(ProblemReason.NOT_READY, why))
                : Optional.ofNullable(problem);
    }
}
