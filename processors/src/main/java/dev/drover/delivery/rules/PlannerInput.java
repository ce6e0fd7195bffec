package dev.drover.delivery.rules;

import dev.drover.core.copy.JobRun;
import dev.drover.core.copy.ObservedCopy;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The observed state of one copy and its edge, as the input to {@link ActionPlanner}.
 *
 * @param blocker what to wait for before the edge's list of this kind can be trusted; null if it can be
 * @param observed null if the edge holds no object of that name that this hub owns
 * @param previous the outcome of the preceding request, if this step continues from that request
 * @param refusedFields the fields that the edge found invalid when it last refused this desired state
 * @param feedback what the edge's other responses have shown about this desired state
 * @param run the last Job of this name that may have been created on the edge
 */
public record PlannerInput(
        Action.@Nullable Wait blocker,
        @Nullable ObservedCopy observed,
        @Nullable RequestOutcome previous,
        List<String> refusedFields,
        @Nullable JobRun run,
        Set<Flag> flags,
        EdgeFeedback feedback) {

    public enum Flag {
        /** The watch has not yet shown Drover's last write. */
        WATCH_BEHIND,
        /** The copy is exactly the result of Drover's last write of this desired state, so no write can improve it. */
        JUST_WRITTEN,
        /** Drover has not yet created or found the copy's Namespace. */
        NAMESPACE_PENDING,
        /** An object that Drover does not own may have the copy's name, as one had at the last attempt. */
        NAME_MAY_BE_TAKEN,
        /** The edge refused the last write. */
        REFUSED,
        /** The copy has drifted too often, and the last correction was only moments ago. */
        CONTESTED,
        /** The ledger records the intent to create this Job, and no create request can have reached the edge. */
        INTENT_RECORDED,
        /** The edge refused to create this Job, so the intent was removed from the ledger. */
        INTENT_REVOKED,
        /** The hub object is a hook for deletion, rollback or test that has ended. */
        EXPIRED_HOOK,
        /** The copy has been unwanted for longer than a deletion usually takes. */
        OVERDUE
    }

    public boolean has(Flag flag) {
        return flags.contains(flag);
    }
}
