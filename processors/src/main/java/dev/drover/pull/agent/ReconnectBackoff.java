package dev.drover.pull.agent;

import dev.drover.core.Ticker;
import java.time.Duration;
import java.util.random.RandomGenerator;

/** When an agent tries the hub again. Each pause is random, so that a fleet does not come back all at once. */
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

    /** The pause grows to two renewals, which leaves an agent time to be heard before its edge counts as lost. */
    void failed() {
        long bound = Math.min(MAX_DELAY.toNanos(), (renewal.toNanos() / 2) << Math.min(failures++, 2));
        due = ticker.nanos() + random.nextLong(bound / 10, bound);
    }

    void succeeded() {
        failures = 0;
    }

    /** Zero once it is time. */
    Duration remaining() {
        return Duration.ofNanos(Math.max(0, due - ticker.nanos()));
    }
}
