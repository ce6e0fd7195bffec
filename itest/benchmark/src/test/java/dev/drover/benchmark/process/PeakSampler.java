package dev.drover.benchmark.process;

import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Samples a process's threads and memory ten times a second, for the peaks that Linux does not record. */
public final class PeakSampler implements AutoCloseable {
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final AtomicLong threads = new AtomicLong();
    private final AtomicLong mebibytes = new AtomicLong();

    public PeakSampler(BenchProcess program) {
        Runnable sample = () -> {
            threads.accumulateAndGet(program.usage().threads(), Math::max);
            mebibytes.accumulateAndGet(Math.round(program.usage().residentMebibytes()), Math::max);
        };
        sample.run();
        timer.scheduleWithFixedDelay(sample, 100, 100, TimeUnit.MILLISECONDS);
    }

    public long threads() {
        return threads.get();
    }

    public long mebibytes() {
        return mebibytes.get();
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
