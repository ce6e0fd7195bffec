package dev.drover.plan;

import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Order;
import dev.drover.model.Problem;
import dev.drover.model.Reason;
import dev.drover.model.Seen;
import dev.drover.model.Text;
import java.util.Optional;

/** What a wanted copy that is on its edge needs, if anything. */
final class Upkeep {
    private Upkeep() {}

    static Action decide(ObjectKey key, Order.Put put, Seen copy, Sight sight) {
        Seen.Shape shape = copy.shape();
        if (shape.isDeleting()) {
            return new Action.Rest(new Problem(
                    key.is(Kind.NAMESPACE) ? Reason.FORBIDDEN : Reason.HELD,
                    Withdrawal.stuck(copy) + "; it is created again once it has gone"));
        }
        Optional<Action> mark = mark(put, shape);
        if (put.terms().isCreateOnly()) {
            return mark.orElseGet(() -> new Action.Right(null));
        }
        Fit fit = Fit.of(put, shape.footprint());
        if (shape.hash().equals(put.hash()) && !fit.hasDrifted()) {
            return mark.orElseGet(() -> right(fit));
        }
        if (sight.has(Sight.Note.JUST_WRITTEN)) {
            return right(fit);
        }
        // An update would record the rule too, but not one that the edge refuses.
        if (mark.isPresent() && sight.has(Sight.Note.REFUSED)) {
            return mark.get();
        }
        if (put.origin().recreates() && sight.previous() instanceof Outcome.Immutable) {
            return new Action.Vet(put);
        }
        if (put.origin().recreates() && sight.previous() instanceof Outcome.Vetted) {
            return new Action.Delete(shape.uid(), copy.resourceVersion());
        }
        return Collision.repair(put, shape, fit, sight);
    }

    /** A Namespace that only its contents need has no rule of its own, and keeps the one that a policy gave it. */
    static Optional<Action> mark(Order.Put put, Seen.Shape shape) {
        boolean isDue = shape.removal() != put.terms().removal()
                && !put.origin().policies().isEmpty();
        return isDue ? Optional.of(new Action.Mark(put, shape.uid())) : Optional.empty();
    }

    private static Action right(Fit fit) {
        return new Action.Right(
                fit.dropped().isEmpty()
                        ? null
                        : new Problem(
                                Reason.DROPPED,
                                "the edge accepted but does not store " + Text.few(fit.dropped())
                                        + "; a feature gate may be off there"));
    }
}
