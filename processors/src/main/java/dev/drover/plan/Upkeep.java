package dev.drover.plan;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.model.Kind;
import dev.drover.model.Marks;
import dev.drover.model.ObjectKey;
import dev.drover.model.Order;
import dev.drover.model.Problem;
import dev.drover.model.Reason;
import dev.drover.model.Seen;
import dev.drover.model.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What a wanted copy that is on its edge needs, if anything. */
final class Upkeep {
    private static final Problem STILL_HEADLESS = new Problem(
            Reason.REJECTED,
            "the Service on the edge is headless, and spec.clusterIP is immutable; delete it there,"
                    + " or annotate the hub's with " + Marks.RECREATE + "=true");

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
        if (shape.traits().isHeadless() && asksForClusterIp(put)) {
            // A server would accept the update, and keep the Service headless.
            return put.origin().recreates()
                    ? recreate(put, copy, sight)
                    : mark.orElseGet(() -> new Action.Rest(STILL_HEADLESS));
        }
        Fit fit = fits.of(put, shape.footprint());
        UnknownFields omitted = sight.feedback().omittedFrom(put);
        boolean omitsTheSame = shape.traits().omitted().equals(omitted.mark());
        if (shape.hash().equals(put.hash()) && omitsTheSame && !fit.hasDrifted()) {
            return mark.orElseGet(() -> right(fit, omitted));
        }
        if (sight.has(Sight.Note.JUST_WRITTEN) && omitsTheSame) {
            return right(fit, omitted);
        }
        // An update would record the rule too, but not one that the edge refuses.
        if (mark.isPresent() && sight.has(Sight.Note.REFUSED)) {
            return mark.get();
        }
        boolean isImmutable =
                sight.previous() instanceof Outcome.Immutable || sight.previous() instanceof Outcome.Vetted;
        return put.origin().recreates() && isImmutable
                ? recreate(put, copy, sight)
                : Collision.repair(put, shape, fit, sight);
    }

    private static Action recreate(Order.Put put, Seen copy, Sight sight) {
        return sight.previous() instanceof Outcome.Vetted
                ? new Action.Delete(copy.shape().uid(), copy.resourceVersion())
                : new Action.Vet(put);
    }

    private static boolean asksForClusterIp(Order.Put put) {
        JsonNode spec = put.body().tree().path("spec");
        return !spec.has("clusterIP")
                && !spec.has("clusterIPs")
                && !spec.path("type").asText().equals("ExternalName")
                && !put.terms().edgeOwned().contains("/spec/clusterIP");
    }

    /**
     * Brings up to date what the copy records of its removal: the rule, and the policies that want it. After a
     * restart, only those names tell that a policy which has been narrowed since still holds the copy or spares it.
     */
    static Optional<Action> mark(Order.Put put, Seen copy) {
        return isRuleOld(put, copy) || lacksName(put, copy)
                ? Optional.of(
                        new Action.Mark(put, copy.shape().uid(), copy.stamp().count()))
                : Optional.empty();
    }

    /** A Namespace that only its contents need has no rule of its own, and keeps the one that a policy gave it. */
    static boolean isRuleOld(Order.Put put, Seen copy) {
        return copy.shape().removal() != put.terms().removal()
                && !put.origin().policies().isEmpty();
    }

    private static boolean lacksName(Order.Put put, Seen copy) {
        return !put.origin().policies().stream().allMatch(copy.stamp()::names);
    }

    private static Action right(Fit fit, UnknownFields omitted) {
        List<String> losses = new ArrayList<>(0);
        if (!omitted.pointers().isEmpty()) {
            losses.add("the edge does not know " + Text.few(omitted.names()) + ", so the copy was sent without");
        }
        if (!fit.dropped().isEmpty()) {
            losses.add("the edge accepted but does not store " + Text.few(fit.dropped())
                    + "; a feature gate may be off there");
        }
        return new Action.Right(losses.isEmpty() ? null : new Problem(Reason.DROPPED, String.join("; ", losses)));
    }
}
