package dev.drover.delivery.rules;

import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.ObservedCopy;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Limits the action for a copy that a gate holds: reads go ahead, and a write becomes a Held problem. */
final class HoldRules {
    private HoldRules() {}

    static Action decide(DesiredState.Hold hold, Action action, @Nullable ObservedCopy copy) {
        boolean isCreation = action instanceof Action.Create
                || action instanceof Action.DryRunCreate
                || (action instanceof Action.Wait wait && wait.need() == Action.Need.JOB_RECORD)
                || (hold.endsByItself() && lacksKind(action));
        if (!isCreation && !(action instanceof Action.Write)) {
            return action;
        }
        Optional<Action> annotationPatch =
                hold.updatesAnnotations() && copy != null && hold.withheld() instanceof DesiredState.Put put
                        ? UpdateRules.patchAnnotations(put, copy)
                        : Optional.empty();
        String verb = isCreation && copy == null ? "created" : heldVerb(action, hold.withheld(), copy);
        return annotationPatch.orElseGet(() -> hold.cause().isEmpty()
                ? new Action.Wait(Action.Need.ROLLOUT_ADMISSION, null)
                : new Action.NoOp(new Problem(ProblemReason.HELD, "it would be " + verb + ", but " + hold.cause())));
    }

    /** Whether the edge lacks the copy's kind. The CRD may be waiting for the same rollout. */
    private static boolean lacksKind(Action action) {
        return action instanceof Action.Wait wait
                && wait.problem() != null
                && wait.problem().reason() == ProblemReason.KIND_MISSING;
    }

    private static String heldVerb(Action action, DesiredState desired, @Nullable ObservedCopy copy) {
        if (action instanceof Action.Release) {
            return "released";
        }
        if (action instanceof Action.Delete) {
            return desired instanceof DesiredState.Remove ? "deleted" : "replaced";
        }
        return copy == null ? "adopted" : "updated";
    }
}
