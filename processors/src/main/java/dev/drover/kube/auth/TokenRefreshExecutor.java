package dev.drover.kube.auth;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Paces the edges' credential commands, so that a start does not run hundreds at once. Each has a thread of its own
 * while it runs. A slow one gives up its turn, and those that failed last time queue apart from the rest.
 */
public final class TokenRefreshExecutor implements RefreshingToken.Runner, AutoCloseable {
    private static final Duration TURN = Duration.ofSeconds(2);

    private final ThreadPoolExecutor sound = turns(8);
    private final ThreadPoolExecutor failing = turns(4);
    private final Set<Thread> running = ConcurrentHashMap.newKeySet();

    private static ThreadPoolExecutor turns(int count) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                count,
                count,
                TURN.toMillis(),
                TimeUnit.MILLISECONDS,
                new LinkedBlockingQueue<>(),
                new DefaultThreadFactory("drover-credentials", true),
                new ThreadPoolExecutor.DiscardPolicy());
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    public static Thread spawn(Runnable fetch) {
        Thread thread = new Thread(fetch, "drover-token");
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    @Override
    public void run(Runnable fetch, boolean hasFailedBefore) {
        (hasFailedBefore ? failing : sound).execute(() -> {
            running.removeIf(each -> !each.isAlive());
            Thread thread = spawn(fetch);
            running.add(thread);
            try {
                thread.join(TURN.toMillis());
            } catch (InterruptedException closed) {
                thread.interrupt();
            }
        });
    }

    /** Ends the commands that still run. */
    @Override
    public void close() {
        sound.shutdownNow();
        failing.shutdownNow();
        running.forEach(Thread::interrupt);
        try {
            for (Thread thread : running) {
                thread.join(TURN.toMillis());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
