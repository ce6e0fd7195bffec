package dev.drover.render;

import dev.drover.core.DroverException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Runs a user's code with a time limit, each call on its own thread, and interrupts a call that overruns. Java cannot
 * end a thread that ignores the interrupt, so a call is not repeated while it still runs, and threads are capped.
 */
public final class TimeLimitedExecutor implements AutoCloseable {
    private static final long IDLE_SECONDS = 10;

    private final String description;
    private final Duration limit;
    private final int maxThreads;
    private final ExecutorService threads;
    private final Set<Object> running = ConcurrentHashMap.newKeySet();

    /** The description names the code in messages, as in "the transform". */
    public TimeLimitedExecutor(String description, Duration limit, int maxThreads, ThreadFactory factory) {
        this.description = description;
        this.limit = limit;
        this.maxThreads = maxThreads;
        this.threads = new ThreadPoolExecutor(
                0, maxThreads, IDLE_SECONDS, TimeUnit.SECONDS, new SynchronousQueue<>(), factory);
    }

    /** Calls with equal inputs count as repeats of each other. The future completes within the time limit. */
    public <T> CompletableFuture<T> submit(Object input, Callable<T> call) {
        CompletableFuture<T> result = new CompletableFuture<>();
        Future<?> task;
        try {
            task = threads.submit(() -> run(input, call, result));
        } catch (RejectedExecutionException full) {
            return CompletableFuture.failedFuture(new DroverException(description + " cannot run, since all "
                    + maxThreads + " of its threads are in calls that have not ended"));
        }
        return result.orTimeout(limit.toMillis(), TimeUnit.MILLISECONDS).exceptionally(failure -> {
            if (!(failure instanceof TimeoutException)) {
                throw new CompletionException(failure);
            }
            task.cancel(true);
            throw new DroverException(description + " did not finish within " + limit.toSeconds() + " s");
        });
    }

    private <T> void run(Object input, Callable<T> call, CompletableFuture<T> result) {
        if (!running.add(input)) {
            result.completeExceptionally(new TimeoutException());
            return;
        }
        try {
            T value;
            try {
                value = call.call();
            } finally {
                running.remove(input);
            }
            result.complete(value);
        } catch (Exception | Error failure) {
            result.completeExceptionally(new CompletionException(failure));
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
