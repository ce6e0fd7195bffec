package dev.drover.kube.http;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.Ticker;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/**
 * Tells whether this process holds the Lease and so may write. The fence opens when the Lease is won, and shuts for
 * good once a renewal is overdue. The {@code drover-lease} thread renews it, and any thread may ask it. Each call reads
 * the clocks, so a process that wakes from a freeze finds the fence shut before any other thread has run.
 */
public final class LeaderFence {
    /** Shorter than the Lease, so that a request that was just sent has time to land before a successor starts. */
    public static final Duration RENEW_DEADLINE = Duration.ofSeconds(10);

    /** When a renewal was sent, by both clocks, since the monotonic clock stands still while a machine sleeps. */
    public record Moment(long nanos, Instant time) {}

    private enum State {
        WAITING,
        OPEN,
        SHUT
    }

    private final Ticker ticker;
    private final InstantSource clock;

    @GuardedBy("this")
    private State state = State.WAITING;

    @GuardedBy("this")
    private Moment renewed;

    public LeaderFence(Ticker ticker, InstantSource clock) {
        this.ticker = ticker;
        this.clock = clock;
        this.renewed = now();
    }

    public Moment now() {
        return new Moment(ticker.nanos(), clock.instant());
    }

    public synchronized void renewed(Moment sent) {
        if (!hasShut()) {
            state = State.OPEN;
            renewed = sent;
        }
    }

    public synchronized boolean isOpen() {
        return !hasShut() && state == State.OPEN;
    }

    /** Whether no renewal has succeeded for half the deadline, which is the first sign of a frozen hub. */
    public synchronized boolean isRenewalLate() {
        return ticker.hasPassed(RENEW_DEADLINE.dividedBy(2), renewed.nanos());
    }

    public synchronized boolean hasShut() {
        if (state == State.OPEN
                && (ticker.hasPassed(RENEW_DEADLINE, renewed.nanos())
                        || clock.instant().isAfter(renewed.time().plus(RENEW_DEADLINE)))) {
            shut();
        }
        return state == State.SHUT;
    }

    public synchronized void shut() {
        state = State.SHUT;
    }
}
