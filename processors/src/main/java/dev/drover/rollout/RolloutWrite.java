package dev.drover.rollout;

import dev.drover.rollout.rules.RolloutRecord;
import dev.drover.spi.HubWrite;
import java.time.Duration;
import java.util.Optional;

/**
 * One write to the hub that a rollout needs.
 *
 * @param record the rollout record that comes into force once the write has succeeded, if it stores one
 */
public record RolloutWrite(Purpose purpose, HubWrite.Write request, Optional<RolloutRecord> record) {

    /** A write that fails delays only the writes of its own purpose. */
    public enum Purpose {
        STORE("store a revision or the rollout record", Duration.ofSeconds(2)),
        ANSWER("answer a RolloutRequest", Duration.ofSeconds(10)),
        PRUNE("delete what its rollout no longer needs", Duration.ofMinutes(1));

        final String text;
        final Duration backoff;

        Purpose(String text, Duration backoff) {
            this.text = text;
            this.backoff = backoff;
        }
    }

    RolloutWrite(Purpose purpose, HubWrite.Write request) {
        this(purpose, request, Optional.empty());
    }
}
