package dev.drover.ledger;

import dev.drover.core.copy.HubEpoch;
import java.util.Optional;

/** Reads and writes the hub's epoch, and who serves the edge, in an edge's ledger. It is a stored format. */
public final class EdgeLedgerCodec {
    /** The key for the hub's epoch, for changes that leave no copy to carry it. */
    private static final String EPOCH = "count";

    /** The key for who serves the edge. Only here can an agent without credentials learn that push has taken over. */
    private static final String AGENT = "agent";

    private static final String SERVING = "serving";
    private static final String DISMISSED = "dismissed at ";

    private EdgeLedgerCodec() {}

    /** Returns 0 if the ledger has no epoch. */
    public static long epoch(Ledger ledger) {
        return HubEpoch.parse(ledger.value(EPOCH));
    }

    /** The epoch in a ledger never falls. */
    public static Ledger withEpoch(Ledger ledger, long epoch) {
        return epoch > epoch(ledger) ? ledger.withValue(EPOCH, Long.toString(epoch)) : ledger;
    }

    public static Ledger markServedByAgent(Ledger ledger) {
        return ledger.withValue(AGENT, SERVING);
    }

    /** Records a takeover by push, if an agent has claimed the ledger. The resource version tells takeovers apart. */
    public static Ledger markTakenOver(Ledger ledger) {
        return isServedByAgent(ledger) ? ledger.withValue(AGENT, DISMISSED + ledger.resourceVersion()) : ledger;
    }

    public static Optional<String> takeover(Ledger ledger) {
        return Optional.of(ledger.value(AGENT)).filter(value -> value.startsWith(DISMISSED));
    }

    public static boolean isServedByAgent(Ledger ledger) {
        return ledger.value(AGENT).equals(SERVING);
    }
}
