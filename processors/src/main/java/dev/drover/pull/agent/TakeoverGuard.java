package dev.drover.pull.agent;

import dev.drover.ledger.AgentOwnershipCodec;
import dev.drover.ledger.Ledger;
import dev.drover.pull.format.MailboxIndex;
import java.util.Optional;

/**
 * Whether the agent may serve its edge. Once push has taken the edge over, a mailbox that is still there may be out of
 * date. So the agent tells of a serial above that mailbox's, and goes back to work when the hub writes a higher one,
 * which it does only for a pull edge.
 */
final class TakeoverGuard {
    /** An index must be later than this. */
    record Threshold(long count, long serial) {}

    private Optional<String> dismissal = Optional.empty();
    private Optional<String> overruled = Optional.empty();
    private Optional<Threshold> threshold = Optional.empty();

    /** The ledger with the agent's claim; empty while it is dismissed, also if the ledger has gone since. */
    synchronized Optional<Ledger> sign(Ledger ledger) {
        Optional<String> noted = AgentOwnershipCodec.dismissal(ledger);
        if (noted.isPresent() && !noted.equals(overruled)) {
            dismissal = noted;
        }
        return isDismissed() ? Optional.empty() : Optional.of(AgentOwnershipCodec.stake(ledger));
    }

    /** Takes the index that the mailbox has now. */
    synchronized void observeIndex(MailboxIndex index) {
        if (!isDismissed()) {
            return;
        }
        if (threshold.isEmpty()) {
            threshold = Optional.of(new Threshold(index.count().value(), index.serial() + 1));
        } else if (!index.isBehind(threshold.get().count(), threshold.get().serial())) {
            overruled = dismissal;
            dismissal = Optional.empty();
            threshold = Optional.empty();
        }
    }

    synchronized boolean isDismissed() {
        return dismissal.isPresent();
    }

    synchronized Optional<Threshold> threshold() {
        return threshold;
    }
}
