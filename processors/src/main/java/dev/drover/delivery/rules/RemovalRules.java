package dev.drover.delivery.rules;

import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.ObservedCopy;
import java.util.List;

/** Decides whether an unwanted copy is deleted, or released and left on its edge. */
final class RemovalRules {
    private RemovalRules() {}

    static Action decide(ObjectKey key, DesiredState.Remove remove, ObservedCopy copy, PlannerInput input) {
        ObservedCopy.SpecDigest spec = copy.spec();
        if (spec.isDeleting()) {
            return input.has(PlannerInput.Flag.OVERDUE)
                    ? new Action.NoOp(new Problem(ProblemReason.HELD, describeDeletion(copy)))
                    : new Action.Wait(Action.Need.TIME, null);
        }
        Action release = new Action.Release(spec.uid(), copy.resourceVersion());
        Action delete = new Action.Delete(spec.uid(), copy.resourceVersion());
        if (remove.mode().releases(spec.deletionPolicy())) {
            return release;
        }
        if (!key.isContainer()) {
            return delete;
        }
        if (!(input.previous() instanceof RequestOutcome.ContentsListed contents)) {
            return new Action.ListContents();
        }
        if (contents.items().stream().anyMatch(item -> item.fate() == CascadeCheck.Fate.MUST_STAY)) {
            return release;
        }
        if (contents.items().isEmpty()) {
            return delete;
        }
        List<ObjectKey> going =
                contents.items().stream().map(CascadeCheck.Item::key).sorted().toList();
        Problem held = new Problem(ProblemReason.HELD, "it still holds " + MessageText.firstFew(going));
        return new Action.Wait(Action.Need.TIME, input.has(PlannerInput.Flag.OVERDUE) ? held : null);
    }

    static String describeDeletion(ObservedCopy copy) {
        String finalizers = ", and waits for the finalizers " + MessageText.firstFew(copy.finalizers());
        return "it is being deleted on the edge" + (copy.finalizers().isEmpty() ? "" : finalizers);
    }
}
