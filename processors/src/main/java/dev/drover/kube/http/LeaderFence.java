package dev.drover.kube.http;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.Ticker;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/**
 * Whether this process may write. It opens when the Lease is won, and shuts for good once a renewal is overdue. It
 * reads the clocks itself, so a process that wakes from a freeze finds it shut before any other thread has run.
 */
public final class LeaderFence {
    /** Shorter than the Lease, which leaves a request that was just sent time to land before a successor starts. */
    public static final Duration SPAN = Duration.ofSeconds(10);

    /** When a renewal was sent. The monotonic clock decides, but it stands still while a machine sleeps. */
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

    /** Whether the hub has taken no renewal for half the span. Renewals are the first sign of a hub that has frozen. */
    public synchronized boolean isRenewalLate() {
        return ticker.hasPassed(SPAN.dividedBy(2), renewed.nanos());
    }

    public synchronized boolean hasShut() {
        if (state == State.OPEN
                && (ticker.hasPassed(SPAN, renewed.nanos())
                        || clock.instant().isAfter(renewed.time().plus(SPAN)))) {
            shut();
        }
        return state == State.SHUT;
    }

    public synchronized void shut() {
        state = State.SHUT;
    }
}
