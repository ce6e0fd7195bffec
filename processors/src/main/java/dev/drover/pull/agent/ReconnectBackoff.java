package dev.drover.pull.agent;

import dev.drover.core.Ticker;
import java.time.Duration;
import java.util.random.RandomGenerator;

/**
 * The backoff before an agent reconnects to the hub. It is random, so that a fleet does not return all at once. Only
 * the queue {@code lease} calls it.
 */
final class ReconnectBackoff {
    private static final Duration MAX_DELAY = Duration.ofSeconds(30);

    private final Ticker ticker;
    private final RandomGenerator random;
    private final Duration renewal;
    private int failures;
    private long due;

    ReconnectBackoff(Ticker ticker, RandomGenerator random, Duration renewal) {
        this.ticker = ticker;
        this.random = random;
        this.renewal = renewal;
        this.due = ticker.nanos();
    }

    /** The delay grows to two renewal intervals, which leaves time to renew before the edge counts as lost. */
    void failed() {
        long bound = Math.min(MAX_DELAY.toNanos(), (renewal.toNanos() / 2) << Math.min(failures++, 2));
        due = ticker.nanos() + random.nextLong(bound / 10, bound);
    }

    void succeeded() {
        failures = 0;
    }

    Duration remaining() {
        return Duration.ofNanos(Math.max(0, due - ticker.nanos()));
    }
}
