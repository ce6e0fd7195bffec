package dev.drover.monitor.rules;

import dev.drover.core.ProblemEntry;
import dev.drover.core.ProblemReason;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a hub object is due an Event: once the reason of its first problem has changed, and the change has
 * lasted. The end of a problem causes no Event, and only makes the next problem news again.
 *
 * @param announced the reason of the object's last Event; null if there was none, or if that problem has ended
 * @param isFromEarlierTerm whether only a stored Event tells of the announced reason, and no copy has shown it yet
 * @param change the first problem, while its reason is not the announced one
 * @param budgetFullAt when the object may have a whole burst of Events again
 */
public record ObjectEventState(
        @Nullable ProblemReason announced,
        boolean isFromEarlierTerm,
        @Nullable Change change,
        Instant budgetFullAt) {
    public static final ObjectEventState NONE = new ObjectEventState(null, false, null, Instant.EPOCH);

    /** A healthy delivery passes through NotReady and Held, so those must last longer than other reasons. */
    private static final Duration ROUTINE_MIN_DURATION = Duration.ofSeconds(20);

    private static final Duration MIN_DURATION = Duration.ofSeconds(5);

    /** An object whose problem flaps gets this many Events, and then one for each {@link #REFILL}. */
    private static final int BURST = 10;

    private static final Duration REFILL = Duration.ofMinutes(5);

    /**
     * A reason that the object's first problem has newly taken.
     *
     * @param reason null if the object has ceased to have a problem
     * @param edge has had the problem throughout, so edges that are briefly not ready in turn do not add up
     */
    public record Change(@Nullable ProblemReason reason, String edge, Instant since) {}

    /** The state of an object whose newest stored Event has this reason. */
    public static ObjectEventState ofStoredEvent(ProblemReason reason) {
        return new ObjectEventState(reason, true, null, Instant.EPOCH);
    }

    /** The state after a look at the object's copies. */
    public ObjectEventState observe(ObjectProblems problems, Instant now) {
        ProblemEntry first = problems.first().orElse(null);
        ProblemReason reason = first == null ? null : first.problem().reason();
        if (reason == announced) {
            return new ObjectEventState(announced, false, null, budgetFullAt);
        }
        if (!problems.isComplete() && announced != null && (reason == null || reason.compareTo(announced) > 0)) {
            return with(null); // A copy that is being reconciled may still have the announced problem.
        }
        if (first != null) {
            boolean hasLasted = change != null
                    && change.reason() == reason
                    && problems.edgesWith(first.problem().reason()).contains(change.edge());
            return hasLasted ? this : with(new Change(reason, first.edge(), now));
        }
        // Just after a start, an edge may have yet to list an unwanted copy that has the announced problem.
        Change end = change != null && change.reason() == null ? change : new Change(null, "", now);
        return isFromEarlierTerm && now.isBefore(end.since().plus(MIN_DURATION))
                ? with(end)
                : new ObjectEventState(null, false, null, budgetFullAt);
    }

    private ObjectEventState with(@Nullable Change next) {
        return new ObjectEventState(announced, isFromEarlierTerm, next, budgetFullAt);
    }

    /** The change, if its Event is to be created now. */
    public Optional<Change> due(Instant now) {
        return Optional.ofNullable(change).filter(each -> each.reason() != null && !now.isBefore(dueAt(each)));
    }

    /** When time alone can alter this state, or make an Event due. Empty if only a change of a copy can. */
    public Optional<Instant> nextCheck(Instant now) {
        if (change == null) {
            return isFromEarlierTerm ? Optional.of(now.plus(MIN_DURATION)) : Optional.empty();
        }
        return Optional.of(dueAt(change)).filter(now::isBefore);
    }

    private Instant dueAt(Change pending) {
        boolean isRoutine = pending.reason() == ProblemReason.NOT_READY || pending.reason() == ProblemReason.HELD;
        Instant hasLasted = pending.since().plus(isRoutine ? ROUTINE_MIN_DURATION : MIN_DURATION);
        Instant hasBudget = budgetFullAt.minus(REFILL.multipliedBy(BURST - 1));
        return hasBudget.isAfter(hasLasted) ? hasBudget : hasLasted;
    }

    /** Whether no Event of the object is known, from this term or an earlier one. */
    public boolean hasHadNoEvent() {
        return announced == null && budgetFullAt.equals(Instant.EPOCH);
    }

    /** The state once the hub has taken or refused an Event with this reason. */
    public ObjectEventState afterEvent(ProblemReason reason, Instant now) {
        return new ObjectEventState(reason, false, null, (budgetFullAt.isAfter(now) ? budgetFullAt : now).plus(REFILL));
    }
}
