package dev.drover.kube.leader;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Ticker;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;

/**
 * Tracks who holds the Lease, for {@link LeaseLock} on the elector's thread. Another process's hold expires once it
 * has been observed unchanged for its duration, so the clocks of two machines are never compared.
 */
final class LeaseView {
    static final Duration DURATION = Duration.ofSeconds(15);

    /** The spec of the Lease. The holder is empty if the Lease is released or missing. */
    record Spec(String holder, Instant acquired, Instant renewed, Duration duration, int transitions) {
        static final Spec NONE = new Spec("", Instant.EPOCH, Instant.EPOCH, DURATION, 0);

        static Spec of(JsonNode lease) {
            JsonNode spec = lease.path("spec");
            return new Spec(
                    spec.path("holderIdentity").asText(""),
                    time(spec.path("acquireTime")),
                    time(spec.path("renewTime")),
                    Duration.ofSeconds(spec.path("leaseDurationSeconds").asLong(DURATION.toSeconds())),
                    spec.path("leaseTransitions").asInt());
        }

        private static Instant time(JsonNode text) {
            try {
                return Instant.parse(text.asText());
            } catch (DateTimeParseException absent) {
                return Instant.EPOCH;
            }
        }
    }

    private final String self;
    private final Ticker ticker;
    private Spec lastSpec = Spec.NONE;
    private long observedAt;

    LeaseView(String self, Ticker ticker) {
        this.self = self;
        this.ticker = ticker;
        this.observedAt = ticker.nanos();
    }

    /** Records what the hub shows. A Lease that was deleted or rolled back does not cut a rival's time short. */
    void observe(Spec observed) {
        boolean isRelease = observed.holder().isEmpty() && !observed.renewed().isBefore(lastSpec.renewed());
        boolean isOwn = observed.holder().equals(self);
        boolean mayBeRollback = hasRival() && (isOwn || observed.holder().isEmpty()) && !isRelease;
        if (!mayBeRollback && !observed.equals(lastSpec)) {
            record(observed);
        }
    }

    /** Records a spec without checking it, such as the one that this process has just written. */
    void record(Spec written) {
        lastSpec = written;
        observedAt = ticker.nanos();
    }

    /** For a leader: whether the hub shows its last renewal, or a later renewal whose response was lost. */
    boolean isContinuedBy(Spec observed) {
        return observed.holder().equals(self) && !observed.renewed().isBefore(lastSpec.renewed());
    }

    /** Whether another process may still be writing. */
    boolean hasRival() {
        return !lastSpec.holder().isEmpty()
                && !lastSpec.holder().equals(self)
                && !ticker.hasPassed(lastSpec.duration(), observedAt);
    }

    Spec spec() {
        return lastSpec;
    }

    Duration age() {
        return ticker.since(observedAt);
    }
}
