package dev.drover.spi;

import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a rollout waits for at the moment.
 *
 * @param wave the wave that waits, counted from 1
 * @param message a sentence for people, which changes only when the facts do
 * @param until when the soak ends, or the next window opens
 */
public record RolloutWait(Reason reason, int wave, String message, Optional<Instant> until) {
    /** Followed by a policy's name and a cause, the words by which a Held problem names a rollout as the holder. */
    public static final String HOLDER = "the rollout of ";

    /** The reasons, whose text is in a policy's status and in the labels of a metric. */
    public enum Reason {
        UPDATING("Updating"),
        NOT_READY("NotReady"),
        SOAK("Soak"),
        WINDOW("Window"),
        APPROVAL("Approval"),
        UNREACHABLE("Unreachable"),
        /** A listed wave cannot show that the change works, however long the rollout waits. */
        BLOCKED("Blocked"),
        /** More edges have missed the deadline than the wave allows. */
        FAILED("Failed");

        private final String text;

        Reason(String text) {
            this.text = text;
        }

        public String text() {
            return text;
        }

        public static Optional<Reason> parse(String text) {
            return Stream.of(values()).filter(each -> each.text.equals(text)).findFirst();
        }
    }

    public RolloutWait(Reason reason, int wave, String message) {
        this(reason, wave, message, Optional.empty());
    }

    /** Completes a message that starts with its verb. */
    public RolloutWait withSubject(String subject) {
        return new RolloutWait(reason, wave, subject + " " + message, until);
    }
}
