package dev.drover.plan;

import dev.drover.model.Order;
import dev.drover.model.Problem;
import dev.drover.model.Reason;
import dev.drover.model.Seen;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What is left of an action under a hold: reads go ahead, and a write is only told of. */
final class Withholding {
    private Withholding() {}

    static Action decide(Order.Hold hold, Action action, Sight sight) {
        boolean isCreation = action instanceof Action.Create
                || action instanceof Action.Vet
                || (action instanceof Action.Wait wait && wait.need() == Action.Need.INTENT)
                || (hold.awaitsTurn() && lacksKind(action));
        if (!isCreation && !(action instanceof Action.Write)) {
            return action;
        }
        Seen copy = sight.copy();
        Optional<Action> mark = hold.keepsRecord() && copy != null && hold.withheld() instanceof Order.Put put
                ? Upkeep.mark(put, copy)
                : Optional.empty();
        String fate = isCreation && copy == null ? "created" : fate(action, hold.withheld(), copy);
        return mark.orElseGet(() -> hold.cause().isEmpty()
                ? new Action.Wait(Action.Need.TURN, null)
                : new Action.Rest(new Problem(Reason.HELD, "it would be " + fate + ", but " + hold.cause())));
    }

    /** Its CRD may be waiting for the same turn. */
    private static boolean lacksKind(Action action) {
        return action instanceof Action.Wait wait
                && wait.problem() != null
                && wait.problem().reason() == Reason.KIND_MISSING;
    }

    private static String fate(Action action, Order order, @Nullable Seen copy) {
        if (action instanceof Action.Release) {
            return "released";
        }
        if (action instanceof Action.Delete) {
            return order instanceof Order.Remove ? "deleted" : "replaced";
        }
        return copy == null ? "adopted" : "updated";
    }
}
