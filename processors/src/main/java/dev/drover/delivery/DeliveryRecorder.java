package dev.drover.delivery;

import dev.drover.core.CanonicalJson;
import dev.drover.core.CopyKey;
import dev.drover.core.HeaderCases;
import dev.drover.core.Kind;
import dev.drover.core.Problem;
import dev.drover.core.Ticker;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.JobRun;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.delivery.rules.Action;
import dev.drover.delivery.rules.DriftBackoff;
import dev.drover.delivery.rules.PlannerInput;
import dev.drover.delivery.rules.RequestOutcome;
import dev.drover.state.CopyIndex;
import dev.drover.state.CopyState;
import dev.drover.state.DeliveryState;
import dev.drover.state.JobRunIndex;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Records the result of an action in the copy's state, and decides when the copy is to be reconciled again. */
public record DeliveryRecorder(CopyIndex copies, JobRunIndex jobRuns, Ticker ticker) {
    @HeaderCases("DroverRequeue")
    public enum Requeue {
        /** A watch event will requeue the copy when there is more to do. */
        ON_EVENT,
        /** By then the watch should have shown the last write, or a drift backoff should have ended. */
        AFTER_DELAY,
        IMMEDIATELY,
        WITH_BACKOFF,
        /** The copy is neither wanted nor on its edge, and its state has been dropped. */
        COPY_GONE
    }

    /** When to requeue the copy, and what another exchange must provide first, if anything. */
    public record ReconcileResult(Requeue requeue, Action.@Nullable Need need) {}

    private record Result(DeliveryState state, Requeue next, Action.@Nullable Need need) {
        Result(DeliveryState state, Requeue next) {
            this(state, next, null);
        }
    }

    /** Takes the input on which the action was planned. The outcome is null if the action was no request. */
    public ReconcileResult record(
            CopyKey key, DesiredState desired, PlannerInput input, Action action, @Nullable RequestOutcome outcome) {
        DeliveryState before = copies.get(key).map(CopyState::delivery).orElse(DeliveryState.NONE);
        Action settled = key.object().is(Kind.JOB) ? recordJobRun(key, desired, input, action, outcome) : action;
        // If the edge refuses a field that its schema has, that schema is out of date.
        boolean hasReadSchema = input.feedback().hasReadSchema();
        RequestOutcome answer = hasReadSchema && outcome instanceof RequestOutcome.FieldsUnknown unknown
                ? new RequestOutcome.Refused(unknown.problem(), List.of())
                : outcome;
        Result result = answer == null
                ? withoutCall(before, desired.withoutHold(), input, settled)
                : afterCall(key, before, desired, action, answer);
        Optional<CopyState> after = copies.recordDelivery(key, result.state());
        if (after.filter(CopyState::isWithdrawn).isPresent() && copies.forgetIfWithdrawn(key, ticker)) {
            return new ReconcileResult(Requeue.COPY_GONE, null);
        }
        boolean isAwaited = after.filter(copy -> copy.isAwaitingWatch(ticker)).isPresent();
        if (outcome instanceof RequestOutcome.Written && !isAwaited) {
            return new ReconcileResult(Requeue.IMMEDIATELY, null); // The watch came first, or nothing changed.
        }
        return new ReconcileResult(
                isAwaited && result.next() == Requeue.ON_EVENT ? Requeue.AFTER_DELAY : result.next(), result.need());
    }

    /** Updates the record of a Job's run. Returns the action, with any problem in writing the edge's ledger. */
    private Action recordJobRun(
            CopyKey key, DesiredState desired, PlannerInput input, Action action, @Nullable RequestOutcome outcome) {
        if (outcome instanceof RequestOutcome.JobNeverCreated) {
            jobRuns.revokeUnlanded(key);
        } else if (outcome instanceof RequestOutcome.JobMayHaveRun traced) {
            jobRuns.recordRun(key, traced.run());
        }
        if (!(desired instanceof DesiredState.Put put)) {
            jobRuns.revoke(key);
            return action;
        }
        String uid = put.origin().uid();
        if (action instanceof Action.Wait wait && wait.need() == Action.Need.JOB_RECORD && outcome == null) {
            return new Action.Wait(wait.need(), jobRuns.requestIntent(key, uid).orElse(null));
        }
        if (action instanceof Action.Create && outcome instanceof RequestOutcome.Written) {
            jobRuns.recordRun(key, new JobRun(uid, CanonicalJson.EMPTY));
        } else if (action instanceof Action.Create && outcome instanceof RequestOutcome.NoResponse) {
            jobRuns.recordUnansweredCreate(key);
        } else if (action instanceof Action.Create) {
            jobRuns.revoke(key);
        } else if (action instanceof Action.InSync && input.observed() != null) { // The copy may lack a source UID.
            jobRuns.recordRun(
                    key, JobRun.of(uid, input.observed().statusDigest().status().tree()));
        } else if (action instanceof Action.InSync) { // A hook may have expired after its intent was recorded.
            jobRuns.revoke(key);
        }
        return action;
    }

    private static Result withoutCall(DeliveryState state, DesiredState desired, PlannerInput input, Action action) {
        if (action instanceof Action.InSync inSync && desired instanceof DesiredState.Put put) {
            ObservedCopy.SpecDigest spec =
                    input.observed() == null ? null : input.observed().spec();
            // No watch shows that an edge's schema has gained the fields that a copy was sent without.
            boolean omitsFields =
                    spec != null && inSync.dropped() != null && spec.traits().omitsFields();
            DeliveryState synced = state.withInSync(new DeliveryState.LastInSync(put, spec), inSync.dropped());
            return new Result(synced, omitsFields ? Requeue.WITH_BACKOFF : Requeue.ON_EVENT);
        }
        if (action instanceof Action.UseExistingNamespace existing && desired instanceof DesiredState.Put put) {
            // No watch shows a Namespace that Drover does not own, so it is read again from time to time.
            return new Result(
                    state.withInSync(new DeliveryState.LastInSync(put, null, existing.isOpenToTeam()), null),
                    Requeue.WITH_BACKOFF);
        }
        if (!(action instanceof Action.Wait wait)) {
            Problem problem = action instanceof Action.NoOp noOp ? noOp.problem() : null;
            return new Result(state.withProblem(problem), Requeue.ON_EVENT);
        }
        DeliveryState waiting = state.withProblem(wait.problem() == null ? state.problem() : wait.problem());
        return switch (wait.need()) {
            case EDGE -> new Result(waiting, Requeue.ON_EVENT);
            case KIND ->
                new Result(waiting, wait.problem() == null ? Requeue.ON_EVENT : Requeue.WITH_BACKOFF, wait.need());
            case NAMESPACE -> new Result(waiting.parked(wait.need()), Requeue.ON_EVENT, wait.need());
            // The retry covers a change of the team's access that comes just before the copy is parked.
            case TEAM_ACCESS -> new Result(waiting.parked(wait.need()), Requeue.WITH_BACKOFF, wait.need());
            case ROLLOUT_ADMISSION -> new Result(state.withProblem(null).parked(wait.need()), Requeue.ON_EVENT);
            case DRIFT_BACKOFF -> new Result(waiting, Requeue.AFTER_DELAY);
            case JOB_RECORD, TIME -> new Result(waiting, Requeue.WITH_BACKOFF);
        };
    }

    private Result afterCall(
            CopyKey key, DeliveryState before, DesiredState desired, Action action, RequestOutcome outcome) {
        DesiredState unheld = desired.withoutHold();
        DeliveryState state = before.with(before.feedback().after(unheld, outcome));
        long now = ticker.nanos();
        if (outcome instanceof RequestOutcome.Written written) {
            DriftBackoff repairs =
                    state.repairsOf(unheld).map(past -> past.at(now)).orElse(DriftBackoff.NONE);
            boolean isWhole = action instanceof Action.Create || action instanceof Action.Update;
            DeliveryState.Write write = new DeliveryState.Write(unheld, isWhole, written.version(), now, repairs);
            return new Result(state.withWrite(write), Requeue.ON_EVENT);
        }
        if (outcome instanceof RequestOutcome.NoResponse unanswered) {
            return new Result(state.withProblem(unanswered.problem()), Requeue.WITH_BACKOFF, Action.Need.EDGE);
        }
        if (outcome instanceof RequestOutcome.Refused refused) {
            return new Result(state.withRefusal(refused), Requeue.WITH_BACKOFF);
        }
        if (outcome instanceof RequestOutcome.Stale) {
            // Most conflicts are with a single write of the copy's status, which the watch has shown by now.
            boolean isFirst = state.feedback().conflicts() == 1;
            return new Result(state.withProblem(state.problem()), isFirst ? Requeue.IMMEDIATELY : Requeue.WITH_BACKOFF);
        }
        if (outcome instanceof RequestOutcome.PrerequisiteMissing missing) {
            // The Namespace's own problem is more useful than the fact that the Namespace is missing.
            Problem cause = NamespaceFirstRule.missingNamespace(key, outcome)
                    .flatMap(copies::get)
                    .map(namespace -> namespace.delivery().problem())
                    .orElse(missing.problem());
            return new Result(state.withProblem(cause), Requeue.WITH_BACKOFF, missing.need());
        }
        return new Result(
                state.withPendingOutcome(new DeliveryState.PendingOutcome(desired, outcome, now)), Requeue.IMMEDIATELY);
    }
}
