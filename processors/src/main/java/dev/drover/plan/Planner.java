package dev.drover.plan;

import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Order;
import dev.drover.model.Problem;
import dev.drover.model.Reason;
import dev.drover.model.Seen;
import dev.drover.model.Text;

/** Decides the next action for one copy. The order of the checks is the rule. */
public final class Planner {
    private final String hubId;

    public Planner(String hubId) {
        this.hubId = hubId;
    }

    public Action decide(ObjectKey key, Order order, Sight sight) {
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
        if (order instanceof Order.Put put) {
            return copy == null ? create(key, put, sight) : maintain(key, put, copy, sight);
        }
        return copy == null ? new Action.Rest(null) : Withdrawal.decide(key, copy, sight);
    }

    private Action create(ObjectKey key, Order.Put put, Sight sight) {
        Outcome previous = sight.previous();
        if (previous instanceof Outcome.Found found) {
            return Stranger.decide(found.object().tree(), put, hubId);
        }
        if (previous instanceof Outcome.TakenOver taken) {
            return new Action.Update(put.body(), taken.uid(), taken.resourceVersion());
        }
        if (sight.has(Sight.Note.NAMESPACE_PENDING)) {
            return new Action.Wait(Action.Need.NAMESPACE, null);
        }
        // A Create that finds the name taken still counts as a write, so look first where that is likely.
        boolean mayBeTaken =
                previous instanceof Outcome.NameTaken || key.is(Kind.NAMESPACE) || sight.has(Sight.Note.STRANGER);
        return mayBeTaken && !(previous instanceof Outcome.Absent)
                ? new Action.Inspect()
                : new Action.Create(put.body());
    }

    private static Action maintain(ObjectKey key, Order.Put put, Seen copy, Sight sight) {
        Seen.Shape shape = copy.shape();
        if (shape.isDeleting()) {
            return new Action.Rest(new Problem(
                    key.is(Kind.NAMESPACE) ? Reason.FORBIDDEN : Reason.HELD,
                    Withdrawal.stuck(copy) + "; it is created again once it has gone"));
        }
        if (put.terms().isCreateOnly()) {
            return new Action.Right(null);
        }
        Fit fit = Fit.of(put, shape.footprint());
        if (sight.has(Sight.Note.JUST_WRITTEN)
                || (shape.hash().equals(put.hash())
                        && shape.removal() == put.terms().removal()
                        && !fit.hasDrifted())) {
            return new Action.Right(
                    fit.dropped().isEmpty()
                            ? null
                            : new Problem(
                                    Reason.DROPPED,
                                    "the edge accepted but does not store " + Text.few(fit.dropped())
                                            + "; a feature gate may be off there"));
        }
        return Collision.repair(put, shape, fit, sight);
    }
}
