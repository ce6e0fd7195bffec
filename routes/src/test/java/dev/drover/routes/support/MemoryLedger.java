package dev.drover.routes.support;

import dev.drover.core.DroverException;
import dev.drover.hub.HubLedger;
import dev.drover.ledger.Ledger;
import java.util.concurrent.CompletableFuture;

/** The hub's ledger, in memory. */
public final class MemoryLedger implements HubLedger.Storage {
    public volatile boolean refusesWrites;

    private Ledger stored = Ledger.blank("hub-ledger");
    private HubLedger ledger;
    private int version;

    HubLedger open() {
        ledger = new HubLedger(this, stored, () -> {});
        return ledger;
    }

    /** As {@code drover release} asks for it, and the discovery route then reads it. */
    public void release() {
        synchronized (this) {
            write(stored.withValue(HubLedger.RELEASE, "now"));
        }
        ledger.refresh().join();
    }

    @Override
    public synchronized CompletableFuture<Ledger> read() {
        return CompletableFuture.completedFuture(stored);
    }

    @Override
    public synchronized CompletableFuture<Ledger> write(Ledger next) {
        if (refusesWrites || !next.resourceVersion().equals(stored.resourceVersion())) {
            return CompletableFuture.failedFuture(new DroverException("the hub said no"));
        }
        stored = new Ledger(next.name(), String.valueOf(++version), "", next.kinds(), next.values());
        return read();
    }
}
