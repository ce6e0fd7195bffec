package dev.drover.hub;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.ledger.Ledger;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class HubLedgerTest implements HubLedger.Storage {
    private final AtomicInteger falls = new AtomicInteger();
    private final AtomicInteger writes = new AtomicInteger();
    private Ledger stored = counting(7);
    private final HubLedger ledger = new HubLedger(this, stored, falls::incrementAndGet);

    private static Ledger counting(int count) {
        return new Ledger("l", "1", "", Map.of(), Map.of("count", String.valueOf(count)));
    }

    @Override
    public CompletableFuture<Ledger> read() {
        return CompletableFuture.completedFuture(stored);
    }

    @Override
    public CompletableFuture<Ledger> write(Ledger next) {
        writes.incrementAndGet();
        stored = next;
        return read();
    }

    @Test
    void aCounterThatFallsIsNeverTakenInAndStartsDroverAfresh() {
        stored = counting(8);
        assertThat(ledger.refresh()).isCompleted();
        stored = counting(7);
        assertThat(ledger.refresh()).isCompletedExceptionally();
        stored = Ledger.blank("l");
        assertThat(ledger.refresh()).isCompletedExceptionally();
        assertThat(falls).hasValue(2);
        assertThat(ledger.current().value("count")).isEqualTo("8");
    }

    @Test
    void manyWhoAskForOneChangeCostOneWrite() {
        AtomicInteger done = new AtomicInteger();
        for (int each = 0; each < 3; each++) {
            ledger.update(now -> new HubLedger.Change(now.withValue("a", "b"), done::incrementAndGet))
                    .join();
        }
        assertThat(writes).hasValue(1);
        assertThat(done).hasValue(3);
    }
}
