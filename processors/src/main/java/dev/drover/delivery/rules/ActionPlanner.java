package dev.drover.delivery.rules;

import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.delivery.fields.DriftResultCache;
import dev.drover.delivery.fields.RepeatedListKeys;

/**
 * Compares a copy's desired and observed state, and chooses the next {@link Action}. It does no I/O, and the order of
 * its checks is significant. The hub, the agent, {@code drover plan} and {@code edge-sink} all use it.
 */
public final class ActionPlanner {
    private static final Problem CONTESTED = new Problem(
            ProblemReason.CONTESTED,
            "something on the edge keeps changing or deleting it, so it is put right less often;"
                    + " its managedFields there tell who");

    private final String hubId;
    private final DriftResultCache driftResults = new DriftResultCache();
    private final RepeatedListKeys repeatedKeys = new RepeatedListKeys();
    private final UpdateMethod updateMethod = new UpdateMethod(driftResults, repeatedKeys);

    public ActionPlanner(String hubId) {
        this.hubId = hubId;
    }

    public Action decide(ObjectKey key, DesiredState desired, PlannerInput input) {
        ObservedCopy copy = input.observed();
        Action unheld = next(key, desired.withoutHold(), input);
        Action action = desired instanceof DesiredState.Hold hold ? HoldRules.decide(hold, unheld, copy) : unheld;
        if (action instanceof Action.Write && input.has(PlannerInput.Flag.CONTESTED)) {
            return new Action.Wait(Action.Need.DRIFT_BACKOFF, CONTESTED);
        }
        return action instanceof Action.Update update ? updateMethod.decide(key, update, input) : action;
    }

    private Action next(ObjectKey key, DesiredState desired, PlannerInput input) {
        if (desired instanceof DesiredState.Keep keep) {
            return new Action.NoOp(keep.problem());
        }
        if (input.blocker() != null) {
            return input.blocker();
        }
        if (input.has(PlannerInput.Flag.WATCH_BEHIND)) {
            return new Action.Wait(Action.Need.TIME, null);
        }
        ObservedCopy copy = input.observed();
        if (desired instanceof DesiredState.Put rendered) {
            if (needsSchema(rendered, input)) {
                return new Action.ReadSchema(rendered, input.feedback().unknown());
            }
            DesiredState.Put put = input.feedback().omittedFrom(rendered).omitFrom(rendered);
            Action action =
                    copy == null ? create(key, put, input) : UpdateRules.decide(key, put, copy, input, driftResults);
            return key.is(Kind.JOB) ? JobRules.decide(put, input, action, hubId) : action;
        }
        return copy != null && desired instanceof DesiredState.Remove remove
                ? RemovalRules.decide(key, remove, copy, input)
                : new Action.NoOp(null);
    }

    /** A copy that was sent without some fields is checked against the edge's schema at each reconcile. */
    private static boolean needsSchema(DesiredState.Put put, PlannerInput input) {
        ObservedCopy copy = input.observed();
        boolean isRechecked = input.previous() == null
                && copy != null
                && copy.spec().traits().omitsFields()
                && !put.options().isCreateOnly();
        return put.options().omitsUnknownFields()
                && (isRechecked || input.previous() instanceof RequestOutcome.FieldsUnknown);
    }

    private Action create(ObjectKey key, DesiredState.Put put, PlannerInput input) {
        RequestOutcome previous = input.previous();
        if (previous instanceof RequestOutcome.Found found) {
            return AdoptionRules.decide(found.object().tree(), put, hubId);
        }
        if (previous instanceof RequestOutcome.TakenOver taken) {
            return AdoptionRules.label(put, taken.uid(), taken.resourceVersion());
        }
        if (input.has(PlannerInput.Flag.EXPIRED_HOOK)) {
            return new Action.InSync(null);
        }
        if (input.has(PlannerInput.Flag.NAMESPACE_PENDING)) {
            return new Action.Wait(Action.Need.NAMESPACE, null);
        }
        // A create that finds the name taken still counts as a write, so read first where a conflict is likely.
        boolean mayBeTaken = previous instanceof RequestOutcome.NameTaken
                || previous instanceof RequestOutcome.FieldsConflict
                || key.is(Kind.NAMESPACE)
                || input.has(PlannerInput.Flag.NAME_MAY_BE_TAKEN);
        boolean hasRead = previous instanceof RequestOutcome.Absent || previous instanceof RequestOutcome.DryRunPassed;
        return mayBeTaken && !hasRead ? new Action.Get() : new Action.Create(put, repeatedKeys.areIn(put));
    }
}
