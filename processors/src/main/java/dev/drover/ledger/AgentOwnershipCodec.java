package dev.drover.ledger;

import java.util.Optional;

/**
 * How an edge's ledger says that an agent serves the edge, or that push has taken it over. The ledger is the only place
 * where an agent without credentials can still learn that. It is a stored format.
 */
public final class AgentOwnershipCodec {
    private static final String KEY = "agent";
    private static final String SERVING = "serving";
    private static final String DISMISSED = "dismissed at ";

    private AgentOwnershipCodec() {}

    public static Ledger stake(Ledger ledger) {
        return ledger.withNote(KEY, SERVING);
    }

    /** The ledger's version tells one dismissal from the next. A ledger that no agent has claimed stays as it is. */
    public static Ledger dismiss(Ledger ledger) {
        return ledger.note(KEY).equals(SERVING) ? ledger.withNote(KEY, DISMISSED + ledger.resourceVersion()) : ledger;
    }

    public static Optional<String> dismissal(Ledger ledger) {
        return Optional.of(ledger.note(KEY)).filter(note -> note.startsWith(DISMISSED));
    }
}
