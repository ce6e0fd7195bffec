package dev.drover.kube.leader;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Ticker;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;

/**
 * What one process believes of the Lease. Another's claim runs out when it has been seen unchanged for its duration, so
 * no two machines' clocks are compared.
 */
final class LeaseView {
    static final Duration DURATION = Duration.ofSeconds(15);

    /** The holder is empty if the Lease is released, or missing. */
    record Claim(String holder, Instant acquired, Instant renewed, Duration duration, int transitions) {
        static final Claim NONE = new Claim("", Instant.EPOCH, Instant.EPOCH, DURATION, 0);

        static Claim of(JsonNode lease) {
            JsonNode spec = lease.path("spec");
            return new Claim(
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
    private Claim claim = Claim.NONE;
    private long seenAt;

    LeaseView(String self, Ticker ticker) {
        this.self = self;
        this.ticker = ticker;
        this.seenAt = ticker.nanos();
    }

    /** Takes what the hub shows. A Lease that was deleted or rolled back does not cut a rival's time short. */
    void saw(Claim shown) {
        boolean isRelease = shown.holder().isEmpty() && !shown.renewed().isBefore(claim.renewed());
        boolean isOwn = shown.holder().equals(self);
        boolean isDoubtful = hasRival() && (isOwn || shown.holder().isEmpty()) && !isRelease;
        if (!isDoubtful && !shown.equals(claim)) {
            take(shown);
        }
    }

    /** Takes what this process wrote. */
    void take(Claim written) {
        claim = written;
        seenAt = ticker.nanos();
    }

    /** For a leader: whether the hub shows its last renewal, or a later one whose answer was lost. */
    boolean isContinuedBy(Claim shown) {
        return shown.holder().equals(self) && !shown.renewed().isBefore(claim.renewed());
    }

    /** Whether another process may still be writing. */
    boolean hasRival() {
        return !claim.holder().isEmpty() && !claim.holder().equals(self) && !ticker.hasPassed(claim.duration(), seenAt);
    }

    Claim claim() {
        return claim;
    }

    Duration age() {
        return ticker.since(seenAt);
    }
}
