package dev.drover.delivery.rules;

import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.ObservedCopy;
import java.util.List;

/** Decides whether an unwanted copy is deleted, or released and left on its edge. */
final class RemovalRules {
    private RemovalRules() {}

    static Action decide(ObjectKey key, DesiredState.Remove remove, ObservedCopy copy, PlannerInput input) {
        ObservedCopy.SpecDigest shape = copy.spec();
        if (shape.isDeleting()) {
            boolean isOverdue = input.has(PlannerInput.Flag.OVERDUE);
            return isOverdue
                    ? new Action.NoOp(new Problem(ProblemReason.HELD, describeDeletion(copy)))
                    : new Action.Wait(Action.Need.TIME, null);
        }
        Action release = new Action.Release(shape.uid(), copy.resourceVersion());
        Action delete = new Action.Delete(shape.uid(), copy.resourceVersion());
        if (remove.shouldOrphan() || shape.deletionPolicy() == DeletionPolicy.ORPHAN) {
            return release;
        }
        if (!key.isContainer()) {
            return delete;
        }
        if (!(input.previous() instanceof RequestOutcome.ContentsListed surveyed)) {
            return new Action.ListContents();
        }
        if (surveyed.items().stream().anyMatch(item -> item.fate() == CascadeCheck.Fate.MUST_STAY)) {
            return release;
        }
        if (surveyed.items().isEmpty()) {
            return delete;
        }
        List<ObjectKey> going =
                surveyed.items().stream().map(CascadeCheck.Item::key).sorted().toList();
        return new Action.Wait(
                Action.Need.TIME,
                input.has(PlannerInput.Flag.OVERDUE)
                        ? new Problem(ProblemReason.HELD, "it still holds " + MessageText.firstFew(going))
                        : null);
    }

    static String describeDeletion(ObservedCopy copy) {
        return "it is being deleted on the edge"
                + (copy.finalizers().isEmpty()
                        ? ""
                        : ", and waits for the finalizers " + MessageText.firstFew(copy.finalizers()));
    }
}
