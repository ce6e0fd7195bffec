package dev.drover.guest;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.edge.Calls;
import dev.drover.edge.Commons;
import dev.drover.edge.Digest;
import dev.drover.model.Catalog;
import dev.drover.model.CopyKey;
import dev.drover.model.Marks;
import dev.drover.model.Order;
import dev.drover.model.Problem;
import dev.drover.model.Reason;
import dev.drover.model.Resource;
import dev.drover.model.Seen;
import dev.drover.plan.Action;
import dev.drover.plan.EdgeFeedback;
import dev.drover.plan.Outcome;
import dev.drover.plan.Planner;
import dev.drover.plan.Sight;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Carries out one order of a user's route, with the pipeline's own planner and so with its guards. No watch follows
 * such an object, so a read takes the watch's place.
 */
final class Errand {
    /** A recreate, the longest way, takes about ten. */
    private static final int MOST_STEPS = 16;

    private final Calls calls;
    private final Catalog catalog;
    private final Owner owner;
    private final CopyKey key;
    private final Parcel parcel;
    private final Resource resource;

    /** The message itself is the intent to run a Job, and nobody will come to empty a Namespace. */
    private final Set<Sight.Note> notes = EnumSet.of(Sight.Note.INTENT_NOTED, Sight.Note.OVERDUE);

    private @Nullable Seen copy;
    private Receipt receipt = Receipt.UNCHANGED;

    Errand(Calls calls, Catalog catalog, Owner owner, String edge, Parcel parcel) {
        this.calls = calls;
        this.catalog = catalog;
        this.owner = owner;
        this.key = new CopyKey(edge, parcel.key());
        this.parcel = parcel;
        this.resource = parcel.resourceIn(catalog, key);
    }

    Receipt run(Order order) {
        Planner planner = new Planner(owner.id());
        Outcome previous = perform(new Action.Inspect());
        EdgeFeedback feedback = EdgeFeedback.NONE;
        for (int step = 0; step < MOST_STEPS; step++) {
            if (order instanceof Order.Remove && copy != null && copy.shape().isDeleting()) {
                return Receipt.DELETED;
            }
            // What has gone since it was written, as a Job may, is not created a second time.
            if (notes.contains(Sight.Note.JUST_WRITTEN) && copy == null) {
                return receipt;
            }
            Action action = planner.decide(
                    key.object(), order, new Sight(null, copy, previous, List.of(), null, notes, feedback));
            if (!(action instanceof Action.Call call)) {
                problemOf(action).ifPresent(problem -> {
                    throw new Refusal(key, problem);
                });
                return receipt;
            }
            previous = perform(call);
            feedback = feedback.after(order, previous);
            if (previous instanceof Outcome.Written && order instanceof Order.Remove) {
                return call instanceof Action.Release ? Receipt.RELEASED : Receipt.DELETED;
            }
            previous = follow(call, previous);
        }
        throw new Refusal(key, Reason.CONTESTED, "something on the edge keeps changing it");
    }

    private static Optional<Problem> problemOf(Action action) {
        if (action instanceof Action.Right right) {
            return Optional.ofNullable(right.dropped());
        }
        if (action instanceof Action.Wait wait) {
            return Optional.ofNullable(wait.problem());
        }
        return action instanceof Action.Rest rest ? Optional.ofNullable(rest.problem()) : Optional.empty();
    }

    /** Gives the outcome that the next decision starts from. After a write, that shows what the edge has stored. */
    private Outcome follow(Action.Call call, Outcome outcome) {
        if (outcome instanceof Outcome.Written && (call instanceof Action.Create || call instanceof Action.Update)) {
            receipt = call instanceof Action.Create ? Receipt.CREATED : Receipt.UPDATED;
            notes.add(Sight.Note.JUST_WRITTEN);
        } else if (outcome instanceof Outcome.Lacking) {
            Parcel namespace = Parcel.ofNamespace(key.object().namespace());
            new Errand(calls, catalog, owner, key.edge(), namespace).run(namespace.order(owner));
        } else if (!(outcome instanceof Outcome.Written || outcome instanceof Outcome.Stale)) {
            return outcome;
        }
        return perform(new Action.Inspect());
    }

    /** Of what the edge may lack, only a Namespace is returned and not thrown. */
    private Outcome perform(Action.Call call) {
        Outcome outcome =
                calls.perform(resource, parcel.version(), key.object(), call).join();
        if (outcome instanceof Outcome.Refused refused) {
            throw new Refusal(key, refused.problem());
        }
        if (outcome instanceof Outcome.Unanswered unanswered) {
            throw new Refusal(key, unanswered.problem());
        }
        if (outcome instanceof Outcome.Lacking lacking && lacking.need() != Action.Need.NAMESPACE) {
            throw new Refusal(key, lacking.problem());
        }
        if (call instanceof Action.Inspect) {
            ObjectNode object =
                    outcome instanceof Outcome.Found found ? found.object().tree() : null;
            copy = object != null && Marks.isOwnedBy(owner.id(), object)
                    ? Digest.of(key.object(), object, new Commons())
                    : null;
        }
        return outcome;
    }
}
