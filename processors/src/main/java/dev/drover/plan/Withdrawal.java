package dev.drover.plan;

import dev.drover.model.ObjectKey;
import dev.drover.model.Order;
import dev.drover.model.Problem;
import dev.drover.model.Reason;
import dev.drover.model.Removal;
import dev.drover.model.Seen;
import dev.drover.model.Text;
import java.util.List;

/** What becomes of a copy once its removal is ordered. */
final class Withdrawal {
    private Withdrawal() {}

    static Action decide(ObjectKey key, Order.Remove remove, Seen copy, Sight sight) {
        Seen.Shape shape = copy.shape();
        if (shape.isDeleting()) {
            boolean isOverdue = sight.has(Sight.Note.OVERDUE);
            return isOverdue
                    ? new Action.Rest(new Problem(Reason.HELD, stuck(copy)))
                    : new Action.Wait(Action.Need.TIME, null);
        }
        Action release = new Action.Release(shape.uid(), copy.resourceVersion());
        Action delete = new Action.Delete(shape.uid(), copy.resourceVersion());
        if (remove.isSpared() || shape.removal() == Removal.ORPHAN) {
            return release;
        }
        if (!key.isContainer()) {
            return delete;
        }
        if (!(sight.previous() instanceof Outcome.Surveyed surveyed)) {
            return new Action.Survey();
        }
        if (surveyed.items().stream().anyMatch(item -> item.fate() == Contents.Fate.STAYS)) {
            return release;
        }
        if (surveyed.items().isEmpty()) {
            return delete;
        }
        List<ObjectKey> going =
                surveyed.items().stream().map(Contents.Item::key).sorted().toList();
        return new Action.Wait(
                Action.Need.TIME,
                sight.has(Sight.Note.OVERDUE) ? new Problem(Reason.HELD, "it still holds " + Text.few(going)) : null);
    }

    static String stuck(Seen copy) {
        return "it is being deleted on the edge"
                + (copy.finalizers().isEmpty() ? "" : ", and waits for the finalizers " + Text.few(copy.finalizers()));
    }
}
