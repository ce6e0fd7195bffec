package dev.drover.ledger;

import java.util.Optional;

/**
 * Reads and writes the key of an edge's ledger which says that an agent serves the edge, or that push has taken it
 * over. The ledger is the only place where an agent without credentials can still learn that. It is a stored format.
 */
public final class AgentOwnershipCodec {
    private static final String KEY = "agent";
    private static final String SERVING = "serving";
    private static final String DISMISSED = "dismissed at ";

    private AgentOwnershipCodec() {}

    public static Ledger markServedByAgent(Ledger ledger) {
        return ledger.withValue(KEY, SERVING);
    }

    /** Records a takeover by push, if an agent has claimed the ledger. The resource version tells takeovers apart. */
    public static Ledger markTakenOver(Ledger ledger) {
        return isServedByAgent(ledger) ? ledger.withValue(KEY, DISMISSED + ledger.resourceVersion()) : ledger;
    }

    public static Optional<String> takeover(Ledger ledger) {
        return Optional.of(ledger.value(KEY)).filter(value -> value.startsWith(DISMISSED));
    }

    public static boolean isServedByAgent(Ledger ledger) {
        return ledger.value(KEY).equals(SERVING);
    }
}
