package dev.drover.pull.format;

import dev.drover.core.ObjectKey;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.delivery.rules.PullActionPlanner;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a mailbox is to say of one copy. A body that a gate holds back never gets here.
 *
 * @param isKept whether the agent is to leave the copy as it is, whatever the letter says
 * @param stalls the policies whose rollout holds this change back, so that none of their copies here is repaired
 */
public record MailboxEntry(
        @Nullable WorkManifest letter,
        boolean isKept,
        DesiredState.@Nullable Remove removal,
        MailboxIndex.@Nullable Rule rule,
        Set<ObjectKey> stalls) {
    public static final MailboxEntry NONE = new MailboxEntry(null, false, null, null, Set.of());

    /**
     * What is known of the copy.
     *
     * @param ordered the letter for the order, or for the one that it holds back
     * @param isMet whether the edge is said to hold what that letter orders, and its agent has nothing left to do
     * @param isRead whether the agent has answered the letter that is posted now
     * @param isCleared whether the copy is unwanted, and the brake does not hold it
     * @param hasRun whether it is a Job that has run on the edge, so that its agent would not create it again
     */
    public record Facts(
            @Nullable WorkManifest ordered,
            @Nullable ObservedCopy seen,
            boolean isMet,
            boolean isRead,
            boolean isCleared,
            boolean hasRun) {}

    public MailboxEntry after(DesiredState desired, Facts facts) {
        if (desired instanceof DesiredState.Put) {
            return new MailboxEntry(facts.ordered(), false, null, null, Set.of());
        }
        if (desired instanceof DesiredState.Remove remove) {
            return new MailboxEntry(
                    null, false, new DesiredState.Remove(remove.isSpared() || isToBeSpared(facts)), null, Set.of());
        }
        if (desired instanceof DesiredState.Hold hold) {
            return held(hold, facts);
        }
        // A removal that has had its permit needs no other. With no problem, the answer is on its way.
        return (removal != null && facts.isCleared()) || ((DesiredState.Keep) desired).problem() == null
                ? this
                : new MailboxEntry(letter, true, null, null, Set.of());
    }

    /** An agent that was away has missed the rule, and would go by the copy's older record. */
    private boolean isToBeSpared(Facts facts) {
        if (rule != null) {
            return rule.removal() == DeletionPolicy.ORPHAN;
        }
        return removal != null
                ? removal.isSpared()
                : letter != null && !facts.isRead() && letter.put().terms().removal() == DeletionPolicy.ORPHAN;
    }

    private MailboxEntry held(DesiredState.Hold hold, Facts facts) {
        WorkManifest ordered = facts.ordered();
        WorkManifest next = ordered != null && bringsNothingNew(ordered, facts) ? ordered : letter;
        if (hold.cause().isEmpty()) { // A rollout has yet to give its word.
            WorkManifest posted = facts.isMet() ? next : letter;
            return ordered == null
                    ? this
                    : new MailboxEntry(posted, isKept, null, ruleUnder(hold, isKept ? null : posted, facts), stalls);
        }
        boolean isSettled = hold.awaitsTurn() && facts.isMet();
        Set<ObjectKey> stalled = isSettled ? Set.of() : hold.waitingRollouts();
        return new MailboxEntry(next, !isSettled, null, ruleUnder(hold, isSettled ? next : null, facts), stalled);
    }

    /**
     * The removal rule that the index gives a held copy. The index keeps it while the agent obeys an earlier letter
     * with another rule or another policy, since the agent would otherwise write that letter's back onto the copy.
     */
    private static MailboxIndex.@Nullable Rule ruleUnder(
            DesiredState.Hold hold, @Nullable WorkManifest obeyed, Facts facts) {
        if (!hold.keepsRecord() || !(hold.withheld() instanceof DesiredState.Put put)) {
            return null;
        }
        boolean wouldRevert = obeyed != null
                && facts.seen() != null
                && !put.origin().policies().isEmpty()
                && (obeyed.put().terms().removal() != put.terms().removal()
                        || !put.origin()
                                .policies()
                                .containsAll(obeyed.put().origin().policies()));
        return wouldRevert || PullActionPlanner.isRecordOld(put, facts.seen())
                ? new MailboxIndex.Rule(put.terms().removal(), put.origin().policies())
                : null;
    }

    /** Then the agent can be given the letter, to tell whether the copy is right. */
    private boolean bringsNothingNew(WorkManifest ordered, Facts facts) {
        String hash = ordered.put().hash();
        ObservedCopy observed = facts.seen();
        return (letter != null && letter.put().hash().equals(hash))
                || (observed == null ? facts.hasRun() : observed.shape().hash().equals(hash));
    }
}
