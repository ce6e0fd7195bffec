package dev.drover.kube.http;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.Ticker;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;

/** Tracks the pause that an API server has asked for with 429 and Retry-After, for all its requests. Thread-safe. */
final class RetryAfterThrottle {
    static final Duration MAX_PAUSE = Duration.ofSeconds(30);
    private static final Duration MIN_PAUSE = Duration.ofSeconds(1);

    private final Ticker ticker;

    @GuardedBy("this")
    private Duration requested = MIN_PAUSE;

    @GuardedBy("this")
    private long until;

    RetryAfterThrottle(Ticker ticker) {
        this.ticker = ticker;
        this.until = ticker.nanos();
    }

    /** Records the Retry-After header of a 429. Only the body tells whether it applies to the whole server. */
    synchronized void recordRetryAfter(@Nullable String retryAfter, Instant now) {
        requested = retryAfter == null ? MIN_PAUSE : pause(retryAfter, now);
    }

    /** What a Retry-After header asks for, within bounds. */
    static Duration pause(String retryAfter, Instant now) {
        Duration stated = parse(retryAfter.strip(), now);
        return stated.compareTo(MIN_PAUSE) < 0 ? MIN_PAUSE : stated.compareTo(MAX_PAUSE) > 0 ? MAX_PAUSE : stated;
    }

    /** Given the body of the last 429, starts the pause if it applies to the whole server. Returns whether it does. */
    synchronized boolean startPause(String message) {
        // The watch cache of one kind says this while it is new or its conversion webhook is down. Other kinds work.
        if (message.contains("storage is (re)initializing")) {
            return false;
        }
        if (requested.compareTo(remaining()) > 0) {
            until = ticker.nanos() + requested.toNanos();
        }
        return true;
    }

    synchronized Duration remaining() {
        return Duration.ofNanos(Math.max(0, until - ticker.nanos()));
    }

    private static Duration parse(String text, Instant now) {
        if (text.matches("\\d+")) {
            return text.length() > 9 ? MAX_PAUSE : Duration.ofSeconds(Long.parseLong(text));
        }
        try {
            ZonedDateTime end = ZonedDateTime.parse(text, DateTimeFormatter.RFC_1123_DATE_TIME);
            return Duration.between(now, end.toInstant());
        } catch (DateTimeParseException e) {
            return MIN_PAUSE;
        }
    }
}
