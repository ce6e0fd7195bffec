package dev.drover.kube.http;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.Ticker;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;

/** The pause that a server has asked for with 429 and {@code Retry-After}. It holds for every request to it. */
final class RetryAfterThrottle {
    static final Duration LONGEST = Duration.ofSeconds(30);
    private static final Duration SHORTEST = Duration.ofSeconds(1);

    private final Ticker ticker;

    @GuardedBy("this")
    private Duration asked = SHORTEST;

    @GuardedBy("this")
    private long until;

    RetryAfterThrottle(Ticker ticker) {
        this.ticker = ticker;
        this.until = ticker.nanos();
    }

    /** Takes the header of a 429. Only its body tells whether it speaks for the whole server. */
    synchronized void heard(@Nullable String retryAfter, Instant now) {
        asked = retryAfter == null ? SHORTEST : pause(retryAfter, now);
    }

    /** What a Retry-After header asks for, within bounds. */
    static Duration pause(String retryAfter, Instant now) {
        Duration stated = parse(retryAfter.strip(), now);
        return stated.compareTo(SHORTEST) < 0 ? SHORTEST : stated.compareTo(LONGEST) > 0 ? LONGEST : stated;
    }

    /** Takes the words of that 429, and says whether a pause has begun. */
    synchronized boolean begin(String message) {
        // So answers the cache of one kind that is new, or whose conversion webhook is down. Other kinds are served.
        if (message.contains("storage is (re)initializing")) {
            return false;
        }
        if (asked.compareTo(remaining()) > 0) {
            until = ticker.nanos() + asked.toNanos();
        }
        return true;
    }

    synchronized Duration remaining() {
        return Duration.ofNanos(Math.max(0, until - ticker.nanos()));
    }

    private static Duration parse(String text, Instant now) {
        if (text.matches("\\d+")) {
            return text.length() > 9 ? LONGEST : Duration.ofSeconds(Long.parseLong(text));
        }
        try {
            return Duration.between(
                    now,
                    ZonedDateTime.parse(text, DateTimeFormatter.RFC_1123_DATE_TIME)
                            .toInstant());
        } catch (DateTimeParseException e) {
            return SHORTEST;
        }
    }
}
