package dev.drover.preview;

import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Runs blocking requests for many items on a temporary thread pool, and waits for all of them. */
final class ParallelTasks {
    /** The number of threads for requests to one server. */
    static final int PER_SERVER = 8;

    /** The number of threads for a fleet. Edges that never answer cost one timeout for each batch of this size. */
    static final int PER_FLEET = 256;

    private ParallelTasks() {}

    /** Of several failures, that of the first item is thrown, once the tasks that had started have ended. */
    static <T> void each(Collection<T> items, int width, Consumer<T> work) {
        ExecutorService threads = Executors.newFixedThreadPool(width);
        try {
            List<CompletableFuture<Void>> started = items.stream()
                    .map(item -> CompletableFuture.runAsync(() -> work.accept(item), threads))
                    .toList();
            started.forEach(CompletableFuture::join);
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        } finally {
            stop(threads);
        }
    }

    /** A task that outlived the call would send its next request through a client that the command has closed. */
    private static void stop(ExecutorService threads) {
        threads.shutdownNow();
        try {
            threads.awaitTermination(1, TimeUnit.MINUTES);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
