package dev.drover.cli.daemon;

import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.TimeUnit;

/**
 * Ends the process when it runs out of memory, so that a standby takes the Lease. Camel, Vert.x and Netty all catch
 * that error and go on. The JVM's {@code -XX:+ExitOnOutOfMemoryError} does not cover direct buffers and threads, and a
 * jar cannot set it for {@code java -jar}.
 */
final class OutOfMemoryExit {
    /** The exit code of {@code -XX:+ExitOnOutOfMemoryError}. */
    private static final int EXIT_CODE = 3;

    private static final double FULL = 0.9;
    private static final long TOUCH_MILLIS = TimeUnit.SECONDS.toMillis(1);

    /** Allocated in advance, since no memory is left when it is needed. */
    private static final byte[] MESSAGE =
            "drover: out of memory; raise the container's memory limit, or -Xmx\n".getBytes(StandardCharsets.UTF_8);

    private OutOfMemoryExit() {}

    /** Call this after the log has set its handler for uncaught exceptions, which gets all other exceptions. */
    static void install() {
        Thread.UncaughtExceptionHandler others = Thread.getDefaultUncaughtExceptionHandler();
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            if (failure instanceof OutOfMemoryError) {
                exit();
            } else if (others == null) {
                failure.printStackTrace();
            } else {
                others.uncaughtException(thread, failure);
            }
        });
        Thread monitor = new Thread(OutOfMemoryExit::monitorHeap, "drover-heap-monitor");
        monitor.setDaemon(true);
        monitor.start();
    }

    /**
     * The JVM clears every soft reference before it throws the error, whoever then catches that. It may also clear one
     * that has not been read for a while, so the heap must be full as well.
     */
    private static void monitorHeap() {
        Runtime runtime = Runtime.getRuntime();
        ReferenceQueue<Object> cleared = new ReferenceQueue<>();
        try {
            do {
                SoftReference<Object> canary = new SoftReference<>(new Object(), cleared);
                while (canary.get() != null) {
                    cleared.remove(TOUCH_MILLIS);
                }
            } while (runtime.totalMemory() - runtime.freeMemory() < FULL * runtime.maxMemory());
            exit();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** No shutdown hook runs, since it would need memory. */
    private static void exit() {
        try {
            System.err.write(MESSAGE, 0, MESSAGE.length);
            System.err.flush();
        } finally {
            Runtime.getRuntime().halt(EXIT_CODE);
        }
    }
}
