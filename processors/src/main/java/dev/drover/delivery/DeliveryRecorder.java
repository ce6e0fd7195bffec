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

/** Records what an action came to, and says what follows from it. */
public final class DeliveryRecorder {
    @HeaderCases("DroverRequeue")
    public enum Next {
        /** An event will say when there is more to do. */
        ON_EVENT,
        /** Look again in a while: the watch should by then have shown the last write, or a pause have ended. */
        AFTER_DELAY,
        /** The next step follows at once. */
        IMMEDIATELY,
        /** Try again, a little later each time. */
        WITH_BACKOFF,
        /** The copy is neither wanted nor held, and its record is gone. */
        COPY_GONE
    }

    /** The need is what another exchange must see to first. */
    public record Sequel(Next next, Action.@Nullable Need need) {}

    private record Result(DeliveryState progress, Next next, Action.@Nullable Need need) {
        Result(DeliveryState progress, Next next) {
            this(progress, next, null);
        }
    }

    private final CopyIndex copies;
    private final JobRunIndex jobRuns;
    private final Ticker ticker;

    public DeliveryRecorder(CopyIndex copies, JobRunIndex jobRuns, Ticker ticker) {
        this.copies = copies;
        this.jobRuns = jobRuns;
        this.ticker = ticker;
    }

    /** The sight is the one that the action was decided on. Only a call has an outcome. */
    public Sequel record(
            CopyKey key, DesiredState desired, PlannerInput input, Action action, @Nullable RequestOutcome outcome) {
        DeliveryState before = copies.get(key).map(CopyState::progress).orElse(DeliveryState.NONE);
        Action settled = key.object().is(Kind.JOB) ? followJob(key, desired, input, action, outcome) : action;
        Result result;
        if (outcome == null) {
            result = withoutCall(before, desired.intent(), input, settled);
        } else {
            // Where the edge's schema has been followed and the edge still objects, that schema is out of date.
            RequestOutcome answer = outcome instanceof RequestOutcome.Unrecognised unrecognised
                            && input.feedback().hasReadSchema()
                    ? new RequestOutcome.Refused(unrecognised.problem(), List.of())
                    : outcome;
            result = afterCall(
                    key, before.with(before.feedback().after(desired.intent(), answer)), desired, action, answer);
        }
        Optional<CopyState> after = copies.recordDelivery(key, result.progress());
        if (after.filter(CopyState::isWithdrawn).isPresent() && copies.forgetIfWithdrawn(key, ticker)) {
            return new Sequel(Next.COPY_GONE, null);
        }
        boolean isAwaited = after.filter(copy -> copy.isAwaited(ticker)).isPresent();
        if (outcome instanceof RequestOutcome.Written && !isAwaited) {
            return new Sequel(Next.IMMEDIATELY, null); // The watch was quicker, or the write changed nothing.
        }
        return new Sequel(
                isAwaited && result.next() == Next.ON_EVENT ? Next.AFTER_DELAY : result.next(), result.need());
    }

    /**
     * Keeps the record of a Job's run in step, and returns the action with whatever keeps its intent from the ledger.
     */
    private Action followJob(
            CopyKey key, DesiredState desired, PlannerInput input, Action action, @Nullable RequestOutcome outcome) {
        JobRunIndex runs = jobRuns;
        if (outcome instanceof RequestOutcome.JobNeverCreated) {
            runs.takeBack(key);
        } else if (outcome instanceof RequestOutcome.JobMayHaveRun traced) {
            runs.spend(key, traced.run());
        }
        if (!(desired instanceof DesiredState.Put put)) {
            runs.revoke(key);
            return action;
        }
        String uid = put.origin().uid();
        if (action instanceof Action.Wait wait && wait.need() == Action.Need.JOB_RECORD && outcome == null) {
            return new Action.Wait(wait.need(), runs.ask(key, uid).orElse(null));
        }
        if (action instanceof Action.Create && outcome instanceof RequestOutcome.Written) {
            runs.spend(key, new JobRun(uid, CanonicalJson.EMPTY));
        } else if (action instanceof Action.Create && outcome instanceof RequestOutcome.Unanswered) {
            runs.spendIntent(key);
        } else if (action instanceof Action.Create) {
            runs.revoke(key);
        } else if (action instanceof Action.Right && input.copy() != null) { // It may not name its hub Job.
            runs.spend(key, JobRun.of(uid, input.copy().condition().status().tree()));
        } else if (action instanceof Action.Right) { // A hook may have expired after its intent was noted.
            runs.revoke(key);
        }
        return action;
    }

    private static Result withoutCall(DeliveryState progress, DesiredState desired, PlannerInput input, Action action) {
        if (action instanceof Action.Right right && desired instanceof DesiredState.Put put) {
            ObservedCopy.Shape shape =
                    input.copy() == null ? null : input.copy().shape();
            // No watch shows that an edge has come to know the fields that a copy goes without.
            boolean omitsFields =
                    shape != null && right.dropped() != null && shape.traits().omitsFields();
            return new Result(
                    progress.withProof(new DeliveryState.Proof(put, shape), right.dropped()),
                    omitsFields ? Next.WITH_BACKOFF : Next.ON_EVENT);
        }
        if (action instanceof Action.Borrow && desired instanceof DesiredState.Put put) {
            // No watch shows another's Namespace, so it is looked at again from time to time.
            return new Result(progress.withProof(new DeliveryState.Proof(put, null), null), Next.WITH_BACKOFF);
        }
        if (!(action instanceof Action.Wait wait)) {
            return new Result(
                    progress.withProblem(action instanceof Action.Rest rest ? rest.problem() : null), Next.ON_EVENT);
        }
        DeliveryState waiting = progress.withProblem(wait.problem() == null ? progress.problem() : wait.problem());
        return switch (wait.need()) {
            case EDGE -> new Result(waiting, Next.ON_EVENT);
            case KIND -> new Result(waiting, wait.problem() == null ? Next.ON_EVENT : Next.WITH_BACKOFF, wait.need());
            case NAMESPACE -> new Result(waiting.parked(wait.need()), Next.ON_EVENT, wait.need());
            case ROLLOUT_ADMISSION -> new Result(progress.withProblem(null).parked(wait.need()), Next.ON_EVENT);
            case DRIFT_BACKOFF -> new Result(waiting, Next.AFTER_DELAY);
            case JOB_RECORD, TIME -> new Result(waiting, Next.WITH_BACKOFF);
        };
    }

    private Result afterCall(
            CopyKey key, DeliveryState progress, DesiredState desired, Action action, RequestOutcome outcome) {
        long now = ticker.nanos();
        if (outcome instanceof RequestOutcome.Written written) {
            DriftBackoff driftBackoff = progress.repairsOf(desired.intent())
                    .map(before -> before.at(now))
                    .orElse(DriftBackoff.NONE);
            boolean isWhole = action instanceof Action.Create || action instanceof Action.Update;
            return new Result(
                    progress.withWrite(
                            new DeliveryState.Write(desired.intent(), isWhole, written.version(), now, driftBackoff)),
                    Next.ON_EVENT);
        }
        if (outcome instanceof RequestOutcome.Unanswered unanswered) {
            return new Result(progress.withProblem(unanswered.problem()), Next.WITH_BACKOFF, Action.Need.EDGE);
        }
        if (outcome instanceof RequestOutcome.Refused refused) {
            return new Result(progress.withRefusal(refused), Next.WITH_BACKOFF);
        }
        if (outcome instanceof RequestOutcome.Stale) {
            // Most conflicts are with one write of the copy's status, which the watch has shown by now.
            boolean isFirst = progress.feedback().conflicts() == 1;
            return new Result(progress.withProblem(progress.problem()), isFirst ? Next.IMMEDIATELY : Next.WITH_BACKOFF);
        }
        if (outcome instanceof RequestOutcome.Lacking lacking) {
            // Why the Namespace is missing says more than that it is.
            Problem cause = NamespaceFirstRule.missingNamespace(key, outcome)
                    .flatMap(copies::get)
                    .map(namespace -> namespace.progress().problem())
                    .orElse(lacking.problem());
            return new Result(progress.withProblem(cause), Next.WITH_BACKOFF, lacking.need());
        }
        return new Result(progress.withStep(new DeliveryState.Step(desired, outcome, now)), Next.IMMEDIATELY);
    }
}
