package dev.drover.kube.auth;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Limits how many of the edges' credential commands run at once, so that a start does not launch hundreds. Each command
 * gets its own thread. A slow command gives up its slot, and commands that failed last time use separate slots. Any
 * thread may submit a command.
 */
public final class TokenRefreshExecutor implements RefreshingToken.Runner, AutoCloseable {
    private static final Duration SLOT_TIME = Duration.ofSeconds(2);

    private final ThreadPoolExecutor healthy = slots(8);
    private final ThreadPoolExecutor failing = slots(4);
    private final Set<Thread> running = ConcurrentHashMap.newKeySet();

    private static ThreadPoolExecutor slots(int count) {
        ThreadFactory threads = new DefaultThreadFactory("drover-credentials", true);
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                count, count, SLOT_TIME.toMillis(), TimeUnit.MILLISECONDS, new LinkedBlockingQueue<>(), threads);
        pool.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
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
        (hasFailedBefore ? failing : healthy).execute(() -> {
            running.removeIf(each -> !each.isAlive());
            Thread thread = spawn(fetch);
            running.add(thread);
            try {
                thread.join(SLOT_TIME.toMillis());
            } catch (InterruptedException closed) {
                thread.interrupt();
            }
        });
    }

    /** Interrupts the commands that are still running. */
    @Override
    public void close() {
        healthy.shutdownNow();
        failing.shutdownNow();
        running.forEach(Thread::interrupt);
        try {
            for (Thread thread : running) {
                thread.join(SLOT_TIME.toMillis());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
