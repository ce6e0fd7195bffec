package dev.drover.core;

import java.time.Duration;
import java.time.Instant;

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

    /**
     * How long to wait for a time of day; negative once it has passed. It is a minute at most, since the time of day
     * can be set, and a timer does not follow that.
     */
    static Duration nextLook(Instant now, Instant time) {
        return time.isAfter(now.plusSeconds(60)) ? Duration.ofSeconds(60) : Duration.between(now, time);
    }
}
