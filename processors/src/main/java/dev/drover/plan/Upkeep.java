package dev.drover.plan;

import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Order;
import dev.drover.model.Problem;
import dev.drover.model.Reason;
import dev.drover.model.Seen;
import dev.drover.model.Text;
import java.util.List;
import java.util.Optional;

/** What a wanted copy that is on its edge needs, if anything. */
final class Upkeep {
    private Upkeep() {}

    static Action decide(ObjectKey key, Order.Put put, Seen copy, Sight sight, Fits fits) {
        Seen.Shape shape = copy.shape();
        if (shape.isDeleting()) {
            return new Action.Rest(new Problem(
                    key.is(Kind.NAMESPACE) ? Reason.FORBIDDEN : Reason.HELD,
                    Withdrawal.stuck(copy) + "; it is created again once it has gone"));
        }
        Optional<Action> mark = mark(put, copy);
        if (put.terms().isCreateOnly()) {
            return mark.orElseGet(() -> new Action.Right(null));
        }
        Fit fit = fits.of(put, shape.footprint());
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

    /** Brings up to date what the copy records of its removal: the rule, and the suspended policies that hold it. */
    static Optional<Action> mark(Order.Put put, Seen copy) {
        List<ObjectKey> policies = put.origin().policies();
        // A Namespace that only its contents need has no rule of its own, and keeps the one that a policy gave it.
        boolean isRuleOld = copy.shape().removal() != put.terms().removal() && !policies.isEmpty();
        boolean isHolderUnnamed =
                put.terms().isSuspended() && !policies.stream().allMatch(copy.stamp()::names);
        return isRuleOld || isHolderUnnamed
                ? Optional.of(new Action.Mark(put, copy.shape().uid()))
                : Optional.empty();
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
