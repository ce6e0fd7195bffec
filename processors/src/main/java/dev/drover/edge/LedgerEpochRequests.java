package dev.drover.edge;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Lets deletions and releases wait until one edge's ledger has the hub's epoch. Deliveries wait from any thread, and
 * the edge's probe completes their futures, since only the probe writes the ledger.
 */
final class LedgerEpochRequests {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    @GuardedBy("this")
    private final NavigableMap<Long, CompletableFuture<Void>> waiting = new TreeMap<>();

    @GuardedBy("this")
    private long recorded;

    /** Completes once the ledger has this epoch or a later one. */
    synchronized CompletableFuture<Void> await(long epoch) {
        if (epoch <= recorded) {
            return CompletableFuture.completedFuture(null);
        }
        waiting.values().removeIf(CompletableFuture::isDone);
        return waiting.computeIfAbsent(
                epoch, same -> new CompletableFuture<Void>().orTimeout(TIMEOUT.toSeconds(), TimeUnit.SECONDS));
    }

    synchronized boolean isAnyWaiting() {
        return !waiting.isEmpty();
    }

    /** Records the epoch that the ledger was last seen to have; 0 if it has none. */
    void setRecordedEpoch(long epoch) {
        synchronized (this) {
            recorded = epoch;
        }
        removeUpTo(epoch).forEach(request -> request.complete(null));
    }

    void fail(Throwable cause) {
        removeUpTo(Long.MAX_VALUE).forEach(request -> request.completeExceptionally(cause));
    }

    /** The caller completes the futures outside the lock, since the waiting exchanges go on in its thread. */
    private synchronized List<CompletableFuture<Void>> removeUpTo(long epoch) {
        Map<Long, CompletableFuture<Void>> due = waiting.headMap(epoch, true);
        List<CompletableFuture<Void>> taken = List.copyOf(due.values());
        due.clear();
        return taken;
    }
}
