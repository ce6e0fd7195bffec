package dev.drover.cli.output;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.drover.cli.hub.PolicyRolloutStatus;
import dev.drover.cli.hub.StatusCondition;
import dev.drover.spi.RolloutProgress;
import dev.drover.spi.RolloutProgress.WaveCounts;
import dev.drover.spi.RolloutWait;
import dev.drover.status.rules.PolicyStatus;
import dev.drover.status.rules.RolloutStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where a rollout is, and what it waits for. The component names are the field names of {@code -o json}.
 *
 * @param revision the present revision; 0 before the first
 * @param reason the reason of the condition that the message comes from, such as Soak or Approval
 * @param until when the soak ends or the window opens
 * @param failed the edges that have missed the deadline
 */
public record RolloutOverview(
        String policy,
        int revision,
        Phase phase,
        String reason,
        String message,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String until,
        List<WaveCounts> waves,
        List<String> failed) {

    /** A rollout is Pending while its status does not describe what the hub holds, or its team has no grant. */
    public enum Phase {
        PENDING("Pending"),
        PROGRESSING("Progressing"),
        COMPLETE("Complete"),
        HALTED("Halted"),
        ROLLED_BACK("RolledBack");

        private final String text;

        Phase(String text) {
            this.text = text;
        }

        @JsonValue
        public String text() {
            return text;
        }
    }

    public static RolloutOverview of(PolicyRolloutStatus status) {
        StatusCondition ready = status.condition("Ready");
        StatusCondition rolling = status.condition(RolloutStatus.ROLLING_OUT);
        StatusCondition rolledBack = status.condition(RolloutStatus.ROLLED_BACK);
        if (!status.isSpecObserved()) {
            return pending(status, ready.message());
        }
        if (ready.reason().equals(PolicyStatus.NO_GRANT)) {
            return of(status, Phase.PENDING, ready);
        }
        if (rolledBack.isTrue()) {
            return of(status, Phase.ROLLED_BACK, rolledBack);
        }
        if (rolling.reason().equals(RolloutWait.Reason.FAILED.text())) {
            return of(status, Phase.HALTED, rolling);
        }
        // While a policy is invalid or a change is not stored, RollingOut still describes the revision before it.
        boolean isUnsettled = Set.of("Pending", "Invalid").contains(ready.reason());
        if (!rolling.isTrue() && (isUnsettled || rolling.status().equals("Unknown"))) {
            return of(status, Phase.PENDING, ready);
        }
        return of(status, rolling.reason().equals("Complete") ? Phase.COMPLETE : Phase.PROGRESSING, rolling);
    }

    /** For a status that is out of date, and whose waves are therefore not shown. */
    public static RolloutOverview pending(PolicyRolloutStatus status, String cause) {
        int revision = status.history().presentNumber();
        return new RolloutOverview(
                status.name(), revision, Phase.PENDING, "Pending", cause, null, List.of(), List.of());
    }

    private static RolloutOverview of(PolicyRolloutStatus status, Phase phase, StatusCondition cause) {
        Optional<RolloutProgress> progress = status.progress();
        return new RolloutOverview(
                status.name(),
                status.history().presentNumber(),
                phase,
                cause.reason(),
                cause.message(),
                status.waiting()
                        .filter(any -> phase == Phase.PROGRESSING)
                        .flatMap(RolloutWait::until)
                        .map(Instant::toString)
                        .orElse(null),
                // An undo knows no waves.
                progress.filter(any -> phase != Phase.ROLLED_BACK)
                        .map(RolloutProgress::byWave)
                        .orElse(List.of()),
                progress.map(RolloutProgress::failed).orElse(List.of()));
    }

    /** Whether the rollout waits for something, as opposed to having nothing to send or nowhere to send it. */
    @JsonIgnore
    public boolean isUnderWay() {
        return phase == Phase.PROGRESSING && RolloutWait.Reason.parse(reason).isPresent();
    }

    /** Whether the rollout has stopped without success, and goes on only after someone acts. */
    @JsonIgnore
    public boolean isStopped() {
        return phase == Phase.HALTED || phase == Phase.ROLLED_BACK;
    }

    /** The message, with the time left of a soak or until a window. */
    public String describe(Instant now) {
        Duration left = until == null ? Duration.ZERO : Duration.between(now, Instant.parse(until));
        return left.toSeconds() < 1 ? message : message + " (" + span(left) + " left)";
    }

    /** The two largest units of a time. */
    private static String span(Duration time) {
        if (time.toDays() > 0) {
            return time.toDays() + "d" + time.toHoursPart() + "h";
        }
        if (time.toHours() > 0) {
            return time.toHours() + "h" + time.toMinutesPart() + "m";
        }
        return (time.toMinutes() > 0 ? time.toMinutes() + "m" : "") + time.toSecondsPart() + "s";
    }
}
