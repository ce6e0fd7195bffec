package dev.drover.monitor;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.Ticker;
import dev.drover.spi.EdgeListCodec;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * Spaces out background reads of many copies, so that together they take a few percent of a core. Readers are served in
 * the order in which they ask, and a read of few copies never waits. Any thread may call it.
 */
final class ReadPacer<K> {
    /** Reading a copy takes about a microsecond. */
    static final Duration PER_COPY = Duration.ofNanos(40_000);

    private final Ticker ticker;

    /** How many copies each reader of many read last time. */
    @GuardedBy("this")
    private final Map<K, Integer> sizes = new HashMap<>();

    /** The ticker's reading at which each waiting reader has its turn. */
    @GuardedBy("this")
    private final Map<K, Long> turns = new HashMap<>();

    @GuardedBy("this")
    private long freeAt;

    ReadPacer(Ticker ticker) {
        this.ticker = ticker;
        this.freeAt = ticker.nanos();
    }

    /** How long a reader must wait before it asks again. Zero if it may read now. */
    synchronized Duration delayOf(K reader) {
        Integer size = sizes.get(reader);
        if (size == null) {
            return Duration.ZERO;
        }

        long now = ticker.nanos();
        Long turn = turns.get(reader);
        if (turn == null) {
            turn = freeAt - now > 0 ? freeAt : now;
            freeAt = turn + size * PER_COPY.toNanos();
            turns.put(reader, turn);
        }
        return Duration.ofNanos(Math.max(0, turn - now));
    }

    /** Ends a reader's turn. With no copies, the reader is forgotten. */
    synchronized void recordRead(K reader, int copies) {
        turns.remove(reader);
        sizes.compute(reader, (same, old) -> copies > EdgeListCodec.MOST_NAMED ? copies : null);
    }
}
