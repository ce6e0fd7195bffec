package dev.drover.ledger;

import dev.drover.core.copy.HubEpoch;

/** How an edge's ledger holds the hub's count, for changes that leave no copy to carry it. A stored format. */
public final class EdgeLedgerEpochCodec {
    private static final String KEY = "count";

    private EdgeLedgerEpochCodec() {}

    /** 0 if the ledger has none. */
    public static long read(Ledger ledger) {
        return HubEpoch.parse(ledger.note(KEY));
    }

    /** The count in a ledger never falls. */
    public static Ledger with(Ledger ledger, long count) {
        return count > read(ledger) ? ledger.withNote(KEY, Long.toString(count)) : ledger;
    }
}
