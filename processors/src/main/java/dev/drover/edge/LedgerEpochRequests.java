package dev.drover.edge;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * The deletions and releases that wait for one edge's ledger to take the hub's count. The copies' exchanges ask, and
 * the edges route answers, since only that route writes the ledger.
 */
final class LedgerEpochRequests {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private final NavigableMap<Long, CompletableFuture<Void>> waiting = new TreeMap<>();
    private long recorded;

    /** Ends once the ledger has this count or a higher one. */
    synchronized CompletableFuture<Void> await(long count) {
        if (count <= recorded) {
            return CompletableFuture.completedFuture(null);
        }
        waiting.values().removeIf(CompletableFuture::isDone);
        return waiting.computeIfAbsent(
                count, same -> new CompletableFuture<Void>().orTimeout(TIMEOUT.toSeconds(), TimeUnit.SECONDS));
    }

    synchronized boolean isAnyWaiting() {
        return !waiting.isEmpty();
    }

    /** Takes the count that the ledger was last seen to have; 0 if it has none. */
    void recorded(long count) {
        synchronized (this) {
            recorded = count;
        }
        takeUpTo(count).forEach(request -> request.complete(null));
    }

    void fail(Throwable cause) {
        takeUpTo(Long.MAX_VALUE).forEach(request -> request.completeExceptionally(cause));
    }

    /** The caller completes them outside the lock, since the copies' exchanges go on in its thread. */
    private synchronized List<CompletableFuture<Void>> takeUpTo(long count) {
        List<CompletableFuture<Void>> taken =
                new ArrayList<>(waiting.headMap(count, true).values());
        waiting.headMap(count, true).clear();
        return taken;
    }
}
