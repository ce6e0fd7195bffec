package dev.drover.plan;

import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Order;
import dev.drover.model.Problem;
import dev.drover.model.Reason;
import dev.drover.model.Seen;

/** Decides the next action for one copy. The order of the checks is the rule. */
public final class Planner {
    private static final Problem CONTESTED = new Problem(
            Reason.CONTESTED,
            "something on the edge keeps changing or deleting it, so it is put right less often;"
                    + " its managedFields there tell who");

    private final String hubId;
    private final Fits fits = new Fits();
    private final RepeatedKeys repeatedKeys = new RepeatedKeys();
    private final UpdateMethod updateMethod = new UpdateMethod(fits, repeatedKeys);

    public Planner(String hubId) {
        this.hubId = hubId;
    }

    public Action decide(ObjectKey key, Order order, Sight sight) {
        Action unheld = next(key, order.intent(), sight);
        Action action = order instanceof Order.Hold hold ? Withholding.decide(hold, unheld, sight) : unheld;
        if (action instanceof Action.Write && sight.has(Sight.Note.CONTESTED)) {
            return new Action.Wait(Action.Need.CALM, CONTESTED);
        }
        return action instanceof Action.Update update ? updateMethod.decide(key, update, sight) : action;
    }

    private Action next(ObjectKey key, Order order, Sight sight) {
        if (order instanceof Order.Keep keep) {
            return new Action.Rest(keep.problem());
        }
        if (sight.obstacle() != null) {
            return sight.obstacle();
        }
        if (sight.has(Sight.Note.WATCH_BEHIND)) {
            return new Action.Wait(Action.Need.TIME, null);
        }
        Seen copy = sight.copy();
        if (order instanceof Order.Put ordered) {
            if (needsSchema(ordered, sight)) {
                return new Action.ReadSchema(ordered, sight.feedback().unknown());
            }
            Order.Put put = sight.feedback().omittedFrom(ordered).omitFrom(ordered);
            Action action = copy == null ? create(key, put, sight) : Upkeep.decide(key, put, copy, sight, fits);
            return key.is(Kind.JOB) ? Jobs.decide(put, sight, action, hubId) : action;
        }
        return copy != null && order instanceof Order.Remove remove
                ? Withdrawal.decide(key, remove, copy, sight)
                : new Action.Rest(null);
    }

    /** A copy that goes without some fields is checked against the edge's schema each time that it comes round. */
    private static boolean needsSchema(Order.Put put, Sight sight) {
        Seen copy = sight.copy();
        boolean isRechecked = sight.previous() == null
                && copy != null
                && copy.shape().traits().omitsFields()
                && !put.terms().isCreateOnly();
        return put.terms().omitsUnknownFields() && (isRechecked || sight.previous() instanceof Outcome.Unrecognised);
    }

    private Action create(ObjectKey key, Order.Put put, Sight sight) {
        Outcome previous = sight.previous();
        if (previous instanceof Outcome.Found found) {
            return Stranger.decide(found.object().tree(), put, hubId);
        }
        if (previous instanceof Outcome.TakenOver taken) {
            return Stranger.mark(put, taken.uid(), taken.resourceVersion());
        }
        if (sight.has(Sight.Note.EXPIRED_HOOK)) {
            return new Action.Right(null);
        }
        if (sight.has(Sight.Note.NAMESPACE_PENDING)) {
            return new Action.Wait(Action.Need.NAMESPACE, null);
        }
        // A Create that finds the name taken still counts as a write, so look first where that is likely.
        boolean mayBeTaken = previous instanceof Outcome.NameTaken
                || previous instanceof Outcome.Obstructed
                || key.is(Kind.NAMESPACE)
                || sight.has(Sight.Note.STRANGER);
        boolean hasLooked = previous instanceof Outcome.Absent || previous instanceof Outcome.Vetted;
        return mayBeTaken && !hasLooked ? new Action.Inspect() : new Action.Create(put, repeatedKeys.areIn(put));
    }
}
