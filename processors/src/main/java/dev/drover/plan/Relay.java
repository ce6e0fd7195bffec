package dev.drover.plan;

import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Order;
import dev.drover.model.Problem;
import dev.drover.model.Reason;
import dev.drover.model.Removal;
import dev.drover.model.Run;
import dev.drover.model.Seen;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides for a copy on a pull edge what {@link Planner} does for any other, from its agent's word. The agent makes the
 * writes, so one here only says which is due.
 */
public final class Relay {
    private static final Set<Reason> REFUSALS = Set.of(Reason.REJECTED, Reason.FORBIDDEN, Reason.CONTESTED);

    /**
     * The agent's last word on the copy.
     *
     * @param answersOrder whether it is about this very order, and not an earlier one
     * @param isMet whether the edge holds what the order that it is about says
     */
    public record Word(
            boolean answersOrder, boolean isMet, @Nullable Problem problem) {
        public static final Word NONE = new Word(false, false, null);
    }

    private Relay() {}

    public static Action decide(ObjectKey key, Order order, @Nullable Seen copy, Word word) {
        return underHold(order, next(key, order.intent(), copy, word), copy);
    }

    private static Action underHold(Order order, Action unheld, @Nullable Seen copy) {
        return order instanceof Order.Hold hold
                ? Withholding.decide(hold, unheld, new Sight(null, copy, null, List.of(), null, Set.of()))
                : unheld;
    }

    /**
     * The action for an expired hook that the edge never had, which gets no letter. The copy of an earlier Job of its
     * name goes, as on a push edge. Empty if the edge has had the hook, so that the ordinary rules apply.
     */
    public static Optional<Action> skipExpiredHook(Order order, @Nullable Seen copy, @Nullable Run run) {
        if (!(order.intent() instanceof Order.Put put)) {
            return Optional.empty();
        }
        if (copy == null) {
            boolean hasRun = run != null && run.uid().equals(put.origin().uid());
            return hasRun ? Optional.empty() : Optional.of(new Action.Right(null));
        }
        return Jobs.isEarlier(copy.stamp().sourceUid(), put, run)
                ? Optional.of(underHold(order, Jobs.replace(put, "", ""), copy))
                : Optional.empty();
    }

    private static Action next(ObjectKey key, Order order, @Nullable Seen copy, Word word) {
        if (order instanceof Order.Keep keep) {
            return new Action.Rest(keep.problem());
        }
        Problem problem = word.answersOrder() ? word.problem() : null;
        if (order instanceof Order.Put put
                && (isMet(key, put, copy, word) || (problem != null && problem.reason() == Reason.DROPPED))) {
            return awaitsRecord(put, copy) ? new Action.Mark(put, "", 0) : new Action.Right(problem);
        }
        if (problem != null && !REFUSALS.contains(problem.reason())) {
            return new Action.Wait(Action.Need.TIME, problem);
        }
        if (order instanceof Order.Put put) {
            return copy == null ? new Action.Create(put) : new Action.Update(put, "", null);
        }
        if (copy == null || copy.shape().isDeleting()) {
            return new Action.Rest(problem);
        }
        return ((Order.Remove) order).isSpared() || copy.shape().removal() == Removal.ORPHAN
                ? new Action.Release("", "")
                : new Action.Delete("", "");
    }

    /**
     * Word on an earlier order counts if that one was for the same copy, and differed only in its terms. Under
     * createOnly, it is enough that the copy is there.
     */
    public static boolean isMet(ObjectKey key, Order.Put put, @Nullable Seen copy, Word word) {
        if (word.answersOrder()) {
            return word.isMet();
        }
        if (copy == null) {
            return word.isMet() && key.is(Kind.NAMESPACE); // It is another's, and is used as it is.
        }
        boolean suffices = put.terms().isCreateOnly()
                ? !copy.shape().isDeleting()
                : word.isMet() && copy.shape().hash().equals(put.hash());
        return suffices
                && (!key.is(Kind.JOB)
                        || copy.stamp().sourceUid().equals(put.origin().uid()));
    }

    /** Whether a copy records another removal rule, or lacks the name of a policy that wants it. */
    public static boolean isRecordOld(Order.Put put, @Nullable Seen copy) {
        return copy != null && Upkeep.mark(put, copy).isPresent();
    }

    /** The name of a policy that is not suspended is not waited for, since the copy's letter records it. */
    private static boolean awaitsRecord(Order.Put put, @Nullable Seen copy) {
        return copy != null && (put.terms().isSuspended() ? isRecordOld(put, copy) : Upkeep.isRuleOld(put, copy));
    }
}
