package dev.drover.delivery.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Ownership;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.DesiredState.Put;
import dev.drover.core.copy.JobRun;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.delivery.rules.Action.Need;
import dev.drover.delivery.rules.Action.NoOp;
import dev.drover.delivery.rules.Action.Wait;
import dev.drover.delivery.rules.PlannerInput.Flag;
import org.jspecify.annotations.Nullable;

/** Adjusts the planned action for a Job, which is created at most once for each edge and hub UID. */
final class JobRules {
    private static final Problem GONE_WITHOUT_RESULT = new Problem(
            ProblemReason.NOT_READY,
            "it may have run on the edge, but is gone and was not seen to end;"
                    + " to run it again, delete it on the hub and create it anew");

    private static final Problem EARLIER_JOB_KEPT = new Problem(
            ProblemReason.HELD, "createOnly keeps the copy of an earlier Job of this name; delete that on the edge");

    private JobRules() {}

    /** Takes the action that an object of any other kind would get, and returns the action for the Job. */
    static Action decide(Put put, PlannerInput input, Action ordinary, String hubId) {
        JobRun run = input.run();
        JobRun own = run != null && run.uid().equals(put.origin().uid()) ? run : null;
        ObservedCopy copy = input.observed();
        if (copy != null) {
            if (isEarlier(copy.provenance().sourceUid(), put, run)) {
                // If createOnly keeps an earlier Job, that Job's recorded deletion policy must stay up to date.
                boolean isPatchedFirst = put.options().isCreateOnly() && ordinary instanceof Action.PatchAnnotations;
                return copy.spec().isDeleting() || isPatchedFirst
                        ? ordinary
                        : replace(put, copy.spec().uid(), copy.resourceVersion());
            }
            return copy.spec().isDeleting() ? gone(own) : ordinary;
        }
        if (input.previous() instanceof RequestOutcome.Found found) {
            JsonNode object = found.object().tree();
            // Adopting a released earlier Job would report its result as the result of this Job.
            boolean isOurs = Ownership.owner(object).isEmpty()
                    && Ownership.label(object, Ownership.RELEASED_BY).equals(hubId);
            String uid = object.at("/metadata/uid").asText();
            String version = object.at("/metadata/resourceVersion").asText();
            boolean isEarlier = isEarlier(Ownership.annotation(object, Ownership.SOURCE_UID), put, run);
            return isOurs && isEarlier && ordinary instanceof Action.Write ? replace(put, uid, version) : ordinary;
        }
        if (own != null && !(input.previous() instanceof RequestOutcome.TakenOver)) {
            return missing(own, input);
        }
        return ordinary instanceof Action.Create && !input.has(Flag.INTENT_RECORDED) ? prepare(put, input) : ordinary;
    }

    /** The action for a Job that the ledger records, and that the watch does not show. */
    private static Action missing(JobRun run, PlannerInput input) {
        if (input.previous() instanceof RequestOutcome.JobMayHaveRun) {
            return gone(run);
        }
        if (!(input.previous() instanceof RequestOutcome.Absent)) {
            return new Action.Get(); // The watch does not show a Job that was released.
        }
        return run.isIntent() ? new Action.TraceJob(run) : gone(run);
    }

    /** Whether a copy belongs to an earlier hub Job. A copy with no source UID belongs to the ledger's run, if any. */
    static boolean isEarlier(String sourceUid, Put put, @Nullable JobRun run) {
        String uid = sourceUid.isEmpty() && run != null ? run.uid() : sourceUid;
        return !uid.isEmpty() && !uid.equals(put.origin().uid());
    }

    static Action replace(Put put, String uid, String resourceVersion) {
        return put.options().isCreateOnly() ? new NoOp(EARLIER_JOB_KEPT) : new Action.Delete(uid, resourceVersion);
    }

    private static Action gone(@Nullable JobRun run) {
        return run != null && run.hasEnded() ? new Action.InSync(null) : new NoOp(GONE_WITHOUT_RESULT);
    }

    /**
     * The steps before a Job is created. A recorded intent counts as a run once the edge's watch history has expired.
     * So no intent is recorded while the name is taken, and while the edge refuses the Job, a dry run comes first.
     */
    private static Action prepare(Put put, PlannerInput input) {
        if (input.previous() instanceof RequestOutcome.DryRunPassed) {
            return new Wait(Need.JOB_RECORD, null);
        }
        if (input.has(Flag.INTENT_REVOKED)) {
            return new Action.DryRunCreate(put);
        }
        return input.previous() instanceof RequestOutcome.Absent ? new Wait(Need.JOB_RECORD, null) : new Action.Get();
    }
}
