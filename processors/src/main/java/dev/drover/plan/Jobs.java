package dev.drover.plan;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.model.Marks;
import dev.drover.model.Order;
import dev.drover.model.Problem;
import dev.drover.model.Reason;
import dev.drover.model.Run;
import dev.drover.model.Seen;
import org.jspecify.annotations.Nullable;

/** Amends the action for a Job, which is created at most once for each edge and hub UID. */
final class Jobs {
    private static final Problem VANISHED = new Problem(
            Reason.NOT_READY,
            "it may have run on the edge, but is gone and was not seen to end;"
                    + " to run it again, delete it on the hub and create it anew");

    private Jobs() {}

    /** The ordinary action is the one that any other kind would get. */
    static Action decide(Order.Put put, Sight sight, Action ordinary, String hubId) {
        Run run = sight.run();
        Run own = run != null && run.uid().equals(put.origin().uid()) ? run : null;
        Seen copy = sight.copy();
        if (copy != null) {
            if (isEarlier(copy.stamp().sourceUid(), put, run)) {
                // An earlier Job that createOnly keeps is withdrawn by the rule that it records.
                boolean isMarkedFirst = put.terms().isCreateOnly() && ordinary instanceof Action.Mark;
                return copy.shape().isDeleting() || isMarkedFirst
                        ? ordinary
                        : replace(put, copy.shape().uid(), copy.resourceVersion());
            }
            return copy.shape().isDeleting() ? gone(own) : ordinary;
        }
        if (sight.previous() instanceof Outcome.Found found) {
            JsonNode object = found.object().tree();
            // Taking back an earlier Job would pass its result off as this one's.
            boolean isOurs = Marks.owner(object).isEmpty()
                    && Marks.label(object, Marks.RELEASED_BY).equals(hubId);
            return isOurs
                            && ordinary instanceof Action.Write
                            && isEarlier(Marks.annotation(object, Marks.SOURCE_UID), put, run)
                    ? replace(
                            put,
                            object.at("/metadata/uid").asText(),
                            object.at("/metadata/resourceVersion").asText())
                    : ordinary;
        }
        if (own != null && !(sight.previous() instanceof Outcome.TakenOver)) {
            return missing(own, sight);
        }
        return ordinary instanceof Action.Create && !sight.has(Sight.Note.INTENT_NOTED)
                ? prepare(put, sight)
                : ordinary;
    }

    /** For a Job that the ledger has, and that the watch does not show. */
    private static Action missing(Run run, Sight sight) {
        if (sight.previous() instanceof Outcome.JobMayHaveRun) {
            return gone(run);
        }
        if (!(sight.previous() instanceof Outcome.Absent)) {
            return new Action.Inspect(); // It may only have been released, which the watch does not show.
        }
        return run.isIntent() ? new Action.TraceJob(run) : gone(run);
    }

    /** A copy that does not name its hub Job is that of the ledger's run or, without one, of the present Job. */
    static boolean isEarlier(String stampedUid, Order.Put put, @Nullable Run run) {
        String uid = stampedUid.isEmpty() && run != null ? run.uid() : stampedUid;
        return !uid.isEmpty() && !uid.equals(put.origin().uid());
    }

    static Action replace(Order.Put put, String uid, String resourceVersion) {
        return put.terms().isCreateOnly()
                ? new Action.Rest(new Problem(
                        Reason.HELD,
                        "createOnly keeps the copy of an earlier Job of this name; delete that on the edge"))
                : new Action.Delete(uid, resourceVersion);
    }

    private static Action gone(@Nullable Run run) {
        return run != null && run.hasEnded() ? new Action.Right(null) : new Action.Rest(VANISHED);
    }

    /**
     * An intent counts as a run once the edge has forgotten what followed it. So none is noted while the name is taken,
     * and while the edge refuses the Job, dry runs are tried first.
     */
    private static Action prepare(Order.Put put, Sight sight) {
        if (sight.previous() instanceof Outcome.Vetted) {
            return new Action.Wait(Action.Need.INTENT, null);
        }
        if (sight.has(Sight.Note.INTENT_REVOKED)) {
            return new Action.Vet(put);
        }
        return sight.previous() instanceof Outcome.Absent
                ? new Action.Wait(Action.Need.INTENT, null)
                : new Action.Inspect();
    }
}
