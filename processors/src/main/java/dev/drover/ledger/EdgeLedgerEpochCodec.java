package dev.drover.ledger;

import dev.drover.core.copy.HubEpoch;

/**
 * Reads and writes the hub's epoch in an edge's ledger, for changes that leave no copy to carry the epoch. It is a
 * stored format.
 */
public final class EdgeLedgerEpochCodec {
    private static final String KEY = "count";

    private EdgeLedgerEpochCodec() {}

    /** Returns 0 if the ledger has no epoch. */
    public static long read(Ledger ledger) {
        return HubEpoch.parse(ledger.value(KEY));
    }

    /** The epoch in a ledger never falls. */
    public static Ledger with(Ledger ledger, long epoch) {
        return epoch > read(ledger) ? ledger.withValue(KEY, Long.toString(epoch)) : ledger;
    }
}
