package dev.drover.pull.agent;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.ledger.EdgeLedgerCodec;
import dev.drover.ledger.Ledger;
import dev.drover.pull.format.MailboxIndex;
import java.util.Optional;

/**
 * Stops an agent once the edge's ledger says that push has taken the edge over. A mailbox that is still on the hub may
 * then be out of date. So the agent reports a serial above that mailbox's, and resumes when the hub writes a higher
 * serial, which it does only for a pull edge. The queues {@code edges}, {@code mailbox} and {@code lease} call it.
 */
final class TakeoverGuard {
    /** The agent resumes for an index that is not behind this count and serial. */
    record Threshold(long count, long serial) {}

    @GuardedBy("this")
    private Optional<String> dismissal = Optional.empty();

    @GuardedBy("this")
    private Optional<String> overruled = Optional.empty();

    @GuardedBy("this")
    private Optional<Threshold> threshold = Optional.empty();

    /** The ledger with the agent's claim. Empty while the agent is dismissed, even if the ledger has gone since. */
    synchronized Optional<Ledger> claim(Ledger ledger) {
        Optional<String> noted = EdgeLedgerCodec.takeover(ledger);
        if (noted.isPresent() && !noted.equals(overruled)) {
            dismissal = noted;
        }
        return isDismissed() ? Optional.empty() : Optional.of(EdgeLedgerCodec.markServedByAgent(ledger));
    }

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
