package dev.drover.kube.auth;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.Ticker;
import dev.drover.kube.UnexpectedFailureLog;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Caches a value that is parsed from certificate files, and rereads them in the background to follow rotation.
 * {@link #get} is safe on any thread, event loops included, and starts a reread when one is due.
 */
public final class FileReloader<T> implements Supplier<T> {
    static final Duration PERIOD = Duration.ofSeconds(5);

    private static final Logger LOG = LoggerFactory.getLogger(FileReloader.class);

    private final Supplier<T> read;
    private final Ticker ticker;
    private final Executor background;

    @GuardedBy("this")
    private T value;

    @GuardedBy("this")
    private long readAt;

    @GuardedBy("this")
    private boolean isReading;

    @GuardedBy("this")
    private int failures;

    /** Reads the first value at once, and throws what {@code read} throws. */
    public FileReloader(Supplier<T> read, Ticker ticker, Executor background) {
        this.read = read;
        this.ticker = ticker;
        this.background = background;
        this.value = read.get();
        this.readAt = ticker.nanos();
    }

    /** The last value that could be read. It stays the same instance until the files change. */
    @Override
    public synchronized T get() {
        if (!isReading && ticker.hasPassed(PERIOD, readAt)) {
            isReading = true;
            background.execute(this::reload);
        }
        return value;
    }

    private void reload() {
        try {
            store(read.get());
        } catch (RuntimeException e) {
            recordFailure(UnexpectedFailureLog.report(e, "the reading of a certificate file"));
        } finally {
            endReload();
        }
    }

    private synchronized void store(T next) {
        value = next.equals(value) ? value : next;
        failures = 0;
    }

    /** A single failure is normal while the files are being replaced. */
    private synchronized void recordFailure(RuntimeException cause) {
        if (++failures == 2) {
            LOG.warn("Keeping the old certificate: {}", cause.getMessage());
        }
    }

    private synchronized void endReload() {
        readAt = ticker.nanos();
        isReading = false;
    }
}
