package dev.drover.edge;

import dev.drover.kube.Ledger;
import dev.drover.plan.Count;

/** How an edge's ledger holds the hub's count, for changes that leave no copy to carry it. A stored format. */
final class LedgerCount {
    private static final String KEY = "count";

    private LedgerCount() {}

    /** 0 if the ledger has none. */
    static long read(Ledger ledger) {
        return Count.parse(ledger.note(KEY));
    }

    /** The count in a ledger never falls. */
    static Ledger with(Ledger ledger, long count) {
        return count > read(ledger) ? ledger.withNote(KEY, Long.toString(count)) : ledger;
    }
}
