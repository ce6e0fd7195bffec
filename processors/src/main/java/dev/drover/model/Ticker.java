package dev.drover.model;

import java.time.Duration;

/** A monotonic clock. Only the difference between two readings means anything. */
@FunctionalInterface
public interface Ticker {
    long nanos();

    default Duration since(long reading) {
        return Duration.ofNanos(nanos() - reading);
    }

    default boolean hasPassed(Duration span, long reading) {
        return nanos() - reading >= span.toNanos();
    }
}
