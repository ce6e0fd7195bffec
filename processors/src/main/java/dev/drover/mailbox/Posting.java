package dev.drover.mailbox;

import dev.drover.model.ObjectKey;
import dev.drover.model.Order;
import dev.drover.model.Removal;
import dev.drover.model.Seen;
import dev.drover.plan.Relay;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a mailbox is to say of one copy. A body that a gate holds back never gets here.
 *
 * @param isKept whether the agent is to leave the copy as it is, whatever the letter says
 * @param stalls the policies whose rollout holds this change back, so that none of their copies here is repaired
 */
record Posting(
        @Nullable Letter letter,
        boolean isKept,
        Order.@Nullable Remove removal,
        Index.@Nullable Rule rule,
        Set<ObjectKey> stalls) {
    static final Posting NONE = new Posting(null, false, null, null, Set.of());

    /**
     * What is known of the copy.
     *
     * @param ordered the letter for the order, or for the one that it holds back
     * @param isMet whether the edge is said to hold what that letter orders, and its agent has nothing left to do
     * @param isRead whether the agent has answered the letter that is posted now
     * @param isCleared whether the copy is unwanted, and the brake does not hold it
     * @param hasRun whether it is a Job that has run on the edge, so that its agent would not create it again
     */
    record Facts(
            @Nullable Letter ordered,
            @Nullable Seen seen,
            boolean isMet,
            boolean isRead,
            boolean isCleared,
            boolean hasRun) {}

    Posting after(Order order, Facts facts) {
        if (order instanceof Order.Put) {
            return new Posting(facts.ordered(), false, null, null, Set.of());
        }
        if (order instanceof Order.Remove remove) {
            return new Posting(null, false, new Order.Remove(remove.isSpared() || isToBeSpared(facts)), null, Set.of());
        }
        if (order instanceof Order.Hold hold) {
            return held(hold, facts);
        }
        // A removal that has had its permit needs no other. With no problem, the answer is on its way.
        return (removal != null && facts.isCleared()) || ((Order.Keep) order).problem() == null
                ? this
                : new Posting(letter, true, null, null, Set.of());
    }

    /** An agent that was away has missed the rule, and would go by the copy's older record. */
    private boolean isToBeSpared(Facts facts) {
        if (rule != null) {
            return rule.removal() == Removal.ORPHAN;
        }
        return removal != null
                ? removal.isSpared()
                : letter != null && !facts.isRead() && letter.put().terms().removal() == Removal.ORPHAN;
    }

    private Posting held(Order.Hold hold, Facts facts) {
        Letter ordered = facts.ordered();
        Letter next = ordered != null && bringsNothingNew(ordered, facts) ? ordered : letter;
        if (hold.cause().isEmpty()) { // A rollout has yet to give its word.
            Letter posted = facts.isMet() ? next : letter;
            return ordered == null
                    ? this
                    : new Posting(posted, isKept, null, ruleUnder(hold, isKept ? null : posted, facts), stalls);
        }
        boolean isSettled = hold.awaitsTurn() && facts.isMet();
        Set<ObjectKey> stalled = isSettled ? Set.of() : hold.waitingRollouts();
        return new Posting(next, !isSettled, null, ruleUnder(hold, isSettled ? next : null, facts), stalled);
    }

    /**
     * The removal rule that the index gives a held copy. The index keeps it while the agent obeys an earlier letter
     * with another rule or another policy, since the agent would otherwise write that letter's back onto the copy.
     */
    private static Index.@Nullable Rule ruleUnder(Order.Hold hold, @Nullable Letter obeyed, Facts facts) {
        if (!hold.keepsRecord() || !(hold.withheld() instanceof Order.Put put)) {
            return null;
        }
        boolean wouldRevert = obeyed != null
                && facts.seen() != null
                && !put.origin().policies().isEmpty()
                && (obeyed.put().terms().removal() != put.terms().removal()
                        || !put.origin()
                                .policies()
                                .containsAll(obeyed.put().origin().policies()));
        return wouldRevert || Relay.isRecordOld(put, facts.seen())
                ? new Index.Rule(put.terms().removal(), put.origin().policies())
                : null;
    }

    /** Then the agent can be given the letter, to tell whether the copy is right. */
    private boolean bringsNothingNew(Letter ordered, Facts facts) {
        String hash = ordered.put().hash();
        Seen seen = facts.seen();
        return (letter != null && letter.put().hash().equals(hash))
                || (seen == null ? facts.hasRun() : seen.shape().hash().equals(hash));
    }
}
