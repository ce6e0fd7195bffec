package dev.drover.delivery.rules;

import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.JobRun;
import dev.drover.core.copy.ObservedCopy;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides the next action for a copy on a pull edge from its agent's report, as {@link ActionPlanner} does for a push
 * edge. The agent makes the writes, so a write action here only says which write is due.
 */
public final class PullActionPlanner {
    private static final Set<ProblemReason> REFUSALS =
            Set.of(ProblemReason.REJECTED, ProblemReason.FORBIDDEN, ProblemReason.CONTESTED);

    /**
     * The agent's last report on the copy.
     *
     * @param isCurrent whether the report is about the current desired state, and not an earlier one
     * @param isInSync whether the edge matches the desired state that the report is about
     */
    public record AgentResult(
            boolean isCurrent, boolean isInSync, @Nullable Problem problem) {
        public static final AgentResult NONE = new AgentResult(false, false, null);
    }

    private PullActionPlanner() {}

    public static Action decide(ObjectKey key, DesiredState desired, @Nullable ObservedCopy copy, AgentResult result) {
        return underHold(desired, next(key, desired.withoutHold(), copy, result), copy);
    }

    private static Action underHold(DesiredState desired, Action unheld, @Nullable ObservedCopy copy) {
        return desired instanceof DesiredState.Hold hold ? HoldRules.decide(hold, unheld, copy) : unheld;
    }

    /**
     * The action for an expired hook that never ran on the edge, and so gets no manifest. The copy of an earlier Job of
     * that name is deleted, as on a push edge. Empty if the edge has had the hook, so that the ordinary rules apply.
     */
    public static Optional<Action> skipExpiredHook(
            DesiredState desired, @Nullable ObservedCopy copy, @Nullable JobRun run, boolean hasRun) {
        if (!(desired.withoutHold() instanceof DesiredState.Put put)) {
            return Optional.empty();
        }
        if (copy == null) {
            return hasRun ? Optional.empty() : Optional.of(new Action.InSync(null));
        }
        return JobRules.isEarlier(copy.provenance().sourceUid(), put, run)
                ? Optional.of(underHold(desired, JobRules.replace(put, "", ""), copy))
                : Optional.empty();
    }

    private static Action next(ObjectKey key, DesiredState desired, @Nullable ObservedCopy copy, AgentResult result) {
        if (desired instanceof DesiredState.Keep keep) {
            return new Action.NoOp(keep.problem());
        }
        Problem problem = result.isCurrent() ? result.problem() : null;
        boolean hasDroppedFields = problem != null && problem.reason() == ProblemReason.DROPPED;
        if (desired instanceof DesiredState.Put put && (isInSync(key, put, copy, result) || hasDroppedFields)) {
            return awaitsAnnotations(put, copy) ? new Action.PatchAnnotations(put, "", 0) : new Action.InSync(problem);
        }
        if (problem != null && !REFUSALS.contains(problem.reason())) {
            return new Action.Wait(Action.Need.TIME, problem);
        }
        if (desired instanceof DesiredState.Put put) {
            return copy == null ? new Action.Create(put) : new Action.Update(put, "", null);
        }
        if (copy == null || copy.spec().isDeleting()) {
            return new Action.NoOp(problem);
        }
        return ((DesiredState.Remove) desired).mode().releases(copy.spec().deletionPolicy())
                ? new Action.Release("", "")
                : new Action.Delete("", "");
    }

    /**
     * A report on an earlier manifest counts if that had the same content, and differed only in its options. Under
     * createOnly, it is enough that the copy exists.
     */
    public static boolean isInSync(
            ObjectKey key, DesiredState.Put put, @Nullable ObservedCopy copy, AgentResult result) {
        if (result.isCurrent()) {
            return result.isInSync();
        }
        if (copy == null) {
            return result.isInSync() && key.is(Kind.NAMESPACE); // An unmanaged Namespace is used as it is.
        }
        boolean suffices = put.options().isCreateOnly()
                ? !copy.spec().isDeleting()
                : result.isInSync() && copy.spec().hash().equals(put.hash());
        boolean isSameSource = copy.provenance().sourceUid().equals(put.origin().uid());
        return suffices && (!key.is(Kind.JOB) || isSameSource);
    }

    /** Whether a copy records another removal rule, or lacks the name of a policy that wants it. */
    public static boolean areAnnotationsOutdated(DesiredState.Put put, @Nullable ObservedCopy copy) {
        return copy != null && UpdateRules.patchAnnotations(put, copy).isPresent();
    }

    /** Unless it is suspended, a policy's name on the copy is not waited for, since the manifest records it. */
    private static boolean awaitsAnnotations(DesiredState.Put put, @Nullable ObservedCopy copy) {
        return copy != null
                && (put.options().isSuspended()
                        ? areAnnotationsOutdated(put, copy)
                        : UpdateRules.hasOldDeletionPolicy(put, copy));
    }
}
