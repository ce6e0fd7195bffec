package dev.drover.preview;

import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;

/** Runs work that waits for servers, so many items at a time. */
final class ParallelTasks {
    /** For one server. */
    static final int FEW = 8;

    /** For a fleet. Edges that never answer take one timeout for each so many. */
    static final int MANY = 256;

    private ParallelTasks() {}

    /** The results in the order of the items. Of several failures, that of the first item is thrown. */
    static <T, R> List<R> map(Collection<T> items, int width, Function<T, R> work) {
        ExecutorService threads = Executors.newFixedThreadPool(width);
        try {
            List<CompletableFuture<R>> results = items.stream()
                    .map(item -> CompletableFuture.supplyAsync(() -> work.apply(item), threads))
                    .toList();
            return results.stream().map(CompletableFuture::join).toList();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        } finally {
            threads.shutdownNow();
        }
    }

    static <T> void each(Collection<T> items, int width, Consumer<T> work) {
        map(items, width, item -> {
            work.accept(item);
            return item;
        });
    }
}
