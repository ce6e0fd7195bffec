package dev.drover.delivery.rules;

import dev.drover.core.copy.JobRun;
import dev.drover.core.copy.ObservedCopy;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of one copy's place on its edge.
 *
 * @param obstacle what must be waited for before the edge's listing of this kind can be trusted
 * @param copy null if the edge holds no object of that name that this hub owns
 * @param previous the outcome of the step just before, if this one follows on from it
 * @param refusedFields the fields that the edge found invalid when it last refused this order
 * @param feedback what else the edge has said about this order
 * @param run the last Job of this name that may have been created there
 */
public record PlannerInput(
        Action.@Nullable Wait obstacle,
        @Nullable ObservedCopy copy,
        @Nullable RequestOutcome previous,
        List<String> refusedFields,
        @Nullable JobRun run,
        Set<Note> notes,
        EdgeFeedback feedback) {
    public PlannerInput(
            Action.@Nullable Wait obstacle,
            @Nullable ObservedCopy copy,
            @Nullable RequestOutcome previous,
            List<String> refusedFields,
            @Nullable JobRun run,
            Set<Note> notes) {
        this(obstacle, copy, previous, refusedFields, run, notes, EdgeFeedback.NONE);
    }

    public enum Note {
        /** The watch has not yet shown Drover's last write. */
        WATCH_BEHIND,
        /** The copy is exactly what the edge made of the current order. Sending it again would change nothing. */
        JUST_WRITTEN,
        /** Nobody has looked for the copy's Namespace yet. */
        NAMESPACE_PENDING,
        /** Another's object may well have the name, as it had the last time. */
        STRANGER,
        /** The edge refused the last write. */
        REFUSED,
        /** This order has been put right too often, and the last time was only just now. */
        CONTESTED,
        /** The ledger has the intent to create this Job, and no request for it can have landed. */
        INTENT_NOTED,
        /** The edge refused to create this Job, so its intent was taken back. */
        INTENT_REVOKED,
        /** The hub object is a hook for deletion, rollback or test that has ended. */
        EXPIRED_HOOK,
        /** It has been unwanted for longer than a deletion usually takes. */
        OVERDUE
    }

    public boolean has(Note note) {
        return notes.contains(note);
    }
}
