package dev.drover.edge;

import dev.drover.core.EdgeHealth;
import dev.drover.core.MessageText;
import dev.drover.core.Ticker;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;

/**
 * Derives one edge's health, and the timing of its probes, from the results of the earlier probes. Only the edge's own
 * exchange on the {@code edges} queue calls it.
 */
public final class EdgeHealthTracker {
    private static final Duration LONGEST_INTERVAL = Duration.ofSeconds(5);
    private static final Duration LONGEST_PROBE = Duration.ofSeconds(10);
    private static final Duration LONGEST_THROTTLE = Duration.ofMinutes(2);
    private static final Duration SECOND = Duration.ofSeconds(1);
    private static final int PROBES_PER_VERSION_CHECK = 12;

    private final Ticker ticker;
    private final Duration interval;
    private final Duration downAfter;
    private long lastContact;
    private long lastServed;
    private long probes;

    public EdgeHealthTracker(Ticker ticker, Duration unreachableAfter) {
        this.ticker = ticker;
        this.interval = Collections.min(List.of(unreachableAfter.dividedBy(4), LONGEST_INTERVAL));
        // The remaining time is for the last probe and the status write, so that Ready is False within the stated time.
        this.downAfter =
                unreachableAfter.minus(Collections.min(List.of(unreachableAfter.dividedBy(4), Duration.ofSeconds(2))));
        this.lastContact = ticker.nanos();
        this.lastServed = lastContact;
    }

    void recordSuccess() {
        lastContact = ticker.nanos();
        lastServed = lastContact;
    }

    /** Counts a probe, and says whether it is one that also checks the edge's version: by default, once a minute. */
    boolean countProbe() {
        return ++probes % PROBES_PER_VERSION_CHECK == 0;
    }

    /** Records a 429, and says whether to stay connected. An edge that only ever throttles is dropped in the end. */
    boolean tolerateThrottling() {
        if (ticker.hasPassed(LONGEST_THROTTLE, lastServed)) {
            return false;
        }
        lastContact = ticker.nanos();
        return true;
    }

    /** A probe gets the time that is left, so that a probe that hangs does not delay the change to not Ready. */
    Duration timeout() {
        Duration left = downAfter.minus(ticker.since(lastContact));
        return left.isNegative()
                ? LONGEST_PROBE
                : Collections.min(List.of(Collections.max(List.of(left, SECOND)), LONGEST_PROBE));
    }

    /** Silence counts only while the hub is reached, since the fault may lie on Drover's side. */
    EdgeHealth afterFailure(EdgeHealth before, String reason, String message, OptionalLong hubReachedSince) {
        if (hubReachedSince.isEmpty()) {
            recordSuccess();
        } else if (hubReachedSince.getAsLong() - lastContact > 0) {
            lastContact = hubReachedSince.getAsLong();
        }
        boolean isDown = before.is(EdgeHealth.State.DOWN) || ticker.hasPassed(downAfter, lastContact);
        return new EdgeHealth(
                isDown ? EdgeHealth.State.DOWN : EdgeHealth.State.SILENT, reason, MessageText.oneLine(message));
    }

    Duration nextProbeDelay(EdgeHealth health) {
        return health.is(EdgeHealth.State.SILENT) ? Collections.min(List.of(SECOND, interval)) : interval;
    }
}
