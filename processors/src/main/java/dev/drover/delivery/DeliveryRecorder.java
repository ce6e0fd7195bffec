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
    public enum Next {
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
    public record Sequel(Next next, Action.@Nullable Need need) {}

    private record Result(DeliveryState state, Next next, Action.@Nullable Need need) {
        Result(DeliveryState state, Next next) {
            this(state, next, null);
        }
    }

    /** Takes the input on which the action was planned. The outcome is null if the action was no request. */
    public Sequel record(
            CopyKey key, DesiredState desired, PlannerInput input, Action action, @Nullable RequestOutcome outcome) {
        DeliveryState before = copies.get(key).map(CopyState::progress).orElse(DeliveryState.NONE);
        Action settled = key.object().is(Kind.JOB) ? recordJobRun(key, desired, input, action, outcome) : action;
        Result result;
        if (outcome == null) {
            result = withoutCall(before, desired.intent(), input, settled);
        } else {
            // If the edge refuses a field that its schema has, that schema is out of date.
            RequestOutcome answer = outcome instanceof RequestOutcome.Unrecognised unrecognised
                            && input.feedback().hasReadSchema()
                    ? new RequestOutcome.Refused(unrecognised.problem(), List.of())
                    : outcome;
            result = afterCall(
                    key, before.with(before.feedback().after(desired.intent(), answer)), desired, action, answer);
        }
        Optional<CopyState> after = copies.recordDelivery(key, result.state());
        if (after.filter(CopyState::isWithdrawn).isPresent() && copies.forgetIfWithdrawn(key, ticker)) {
            return new Sequel(Next.COPY_GONE, null);
        }
        boolean isAwaited = after.filter(copy -> copy.isAwaited(ticker)).isPresent();
        if (outcome instanceof RequestOutcome.Written && !isAwaited) {
            return new Sequel(Next.IMMEDIATELY, null); // The watch came first, or nothing changed.
        }
        return new Sequel(
                isAwaited && result.next() == Next.ON_EVENT ? Next.AFTER_DELAY : result.next(), result.need());
    }

    /**
     * Updates the record of a Job's run. Returns the action, with any problem that keeps the ledger from being written.
     */
    private Action recordJobRun(
            CopyKey key, DesiredState desired, PlannerInput input, Action action, @Nullable RequestOutcome outcome) {
        if (outcome instanceof RequestOutcome.JobNeverCreated) {
            jobRuns.takeBack(key);
        } else if (outcome instanceof RequestOutcome.JobMayHaveRun traced) {
            jobRuns.spend(key, traced.run());
        }
        if (!(desired instanceof DesiredState.Put put)) {
            jobRuns.revoke(key);
            return action;
        }
        String uid = put.origin().uid();
        if (action instanceof Action.Wait wait && wait.need() == Action.Need.JOB_RECORD && outcome == null) {
            return new Action.Wait(wait.need(), jobRuns.ask(key, uid).orElse(null));
        }
        if (action instanceof Action.Create && outcome instanceof RequestOutcome.Written) {
            jobRuns.spend(key, new JobRun(uid, CanonicalJson.EMPTY));
        } else if (action instanceof Action.Create && outcome instanceof RequestOutcome.Unanswered) {
            jobRuns.spendIntent(key);
        } else if (action instanceof Action.Create) {
            jobRuns.revoke(key);
        } else if (action instanceof Action.Right && input.copy() != null) { // The copy may lack a source UID.
            jobRuns.spend(key, JobRun.of(uid, input.copy().condition().status().tree()));
        } else if (action instanceof Action.Right) { // A hook may have expired after its intent was recorded.
            jobRuns.revoke(key);
        }
        return action;
    }

    private static Result withoutCall(DeliveryState state, DesiredState desired, PlannerInput input, Action action) {
        if (action instanceof Action.Right inSync && desired instanceof DesiredState.Put put) {
            ObservedCopy.Shape shape =
                    input.copy() == null ? null : input.copy().shape();
            // No watch shows that an edge's schema has gained the fields that a copy was sent without.
            boolean omitsFields =
                    shape != null && inSync.dropped() != null && shape.traits().omitsFields();
            return new Result(
                    state.withProof(new DeliveryState.Proof(put, shape), inSync.dropped()),
                    omitsFields ? Next.WITH_BACKOFF : Next.ON_EVENT);
        }
        if (action instanceof Action.Borrow && desired instanceof DesiredState.Put put) {
            // No watch shows a Namespace that Drover does not own, so it is read again from time to time.
            return new Result(state.withProof(new DeliveryState.Proof(put, null), null), Next.WITH_BACKOFF);
        }
        if (!(action instanceof Action.Wait wait)) {
            return new Result(
                    state.withProblem(action instanceof Action.Rest noOp ? noOp.problem() : null), Next.ON_EVENT);
        }
        DeliveryState waiting = state.withProblem(wait.problem() == null ? state.problem() : wait.problem());
        return switch (wait.need()) {
            case EDGE -> new Result(waiting, Next.ON_EVENT);
            case KIND -> new Result(waiting, wait.problem() == null ? Next.ON_EVENT : Next.WITH_BACKOFF, wait.need());
            case NAMESPACE -> new Result(waiting.parked(wait.need()), Next.ON_EVENT, wait.need());
            case ROLLOUT_ADMISSION -> new Result(state.withProblem(null).parked(wait.need()), Next.ON_EVENT);
            case DRIFT_BACKOFF -> new Result(waiting, Next.AFTER_DELAY);
            case JOB_RECORD, TIME -> new Result(waiting, Next.WITH_BACKOFF);
        };
    }

    private Result afterCall(
            CopyKey key, DeliveryState state, DesiredState desired, Action action, RequestOutcome outcome) {
        long now = ticker.nanos();
        if (outcome instanceof RequestOutcome.Written written) {
            DriftBackoff driftBackoff = state.repairsOf(desired.intent())
                    .map(before -> before.at(now))
                    .orElse(DriftBackoff.NONE);
            boolean isWhole = action instanceof Action.Create || action instanceof Action.Update;
            return new Result(
                    state.withWrite(
                            new DeliveryState.Write(desired.intent(), isWhole, written.version(), now, driftBackoff)),
                    Next.ON_EVENT);
        }
        if (outcome instanceof RequestOutcome.Unanswered unanswered) {
            return new Result(state.withProblem(unanswered.problem()), Next.WITH_BACKOFF, Action.Need.EDGE);
        }
        if (outcome instanceof RequestOutcome.Refused refused) {
            return new Result(state.withRefusal(refused), Next.WITH_BACKOFF);
        }
        if (outcome instanceof RequestOutcome.Stale) {
            // Most conflicts are with a single write of the copy's status, which the watch has shown by now.
            boolean isFirst = state.feedback().conflicts() == 1;
            return new Result(state.withProblem(state.problem()), isFirst ? Next.IMMEDIATELY : Next.WITH_BACKOFF);
        }
        if (outcome instanceof RequestOutcome.Lacking missing) {
            // The Namespace's own problem is more useful than the fact that the Namespace is missing.
            Problem cause = NamespaceFirstRule.missingNamespace(key, outcome)
                    .flatMap(copies::get)
                    .map(namespace -> namespace.progress().problem())
                    .orElse(missing.problem());
            return new Result(state.withProblem(cause), Next.WITH_BACKOFF, missing.need());
        }
        return new Result(state.withStep(new DeliveryState.Step(desired, outcome, now)), Next.IMMEDIATELY);
    }
}
