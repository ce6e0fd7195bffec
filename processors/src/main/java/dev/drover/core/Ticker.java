package dev.drover.core;

import java.time.Duration;
import java.time.Instant;

/** A monotonic clock, which tests can replace. Only the difference between two readings means anything. */
@FunctionalInterface
public interface Ticker {
    long nanos();

    default Duration since(long reading) {
        return Duration.ofNanos(nanos() - reading);
    }

    default boolean hasPassed(Duration span, long reading) {
        return nanos() - reading >= span.toNanos();
    }

    /**
     * The timer delay for a wall-clock time; negative once that has passed. The delay is a minute at most, since the
     * wall clock can be set, and a timer does not follow it.
     */
    static Duration delayUntil(Instant now, Instant time) {
        return time.isAfter(now.plusSeconds(60)) ? Duration.ofSeconds(60) : Duration.between(now, time);
    }
}
