package dev.drover.dialect.drover;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Json;
import dev.drover.core.LabelSelector;
import dev.drover.spi.EdgeAllowance;
import dev.drover.spi.RolloutStrategy;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses the durations, the shares of edges and the {@code rollout} in a Propagation's spec. */
final class SpecValues {
    private static final Pattern DURATION_PART = Pattern.compile("(\\d{1,5}(?:\\.\\d{1,3})?)(ms|s|m|h)");
    private static final Pattern COUNT_OR_PERCENT = Pattern.compile("(\\d{1,9})(%?)");

    private SpecValues() {}

    static RolloutStrategy rollout(JsonNode rollout) {
        JsonNode maxInFlight = rollout.path("maxInFlight");
        Duration deadline = duration(rollout.path("deadline"), Duration.ZERO);
        return new RolloutStrategy(
                Json.list(rollout.path("waves"), LabelSelector::of),
                maxInFlight.isNumber() ? OptionalInt.of(maxInFlight.asInt()) : OptionalInt.empty(),
                duration(rollout.path("soak"), Duration.ZERO),
                Set.copyOf(Json.list(rollout.path("approve"), JsonNode::asInt)),
                Json.list(rollout.path("windows"), SpecValues::window),
                new RolloutStrategy.FailurePolicy(
                        deadline.isZero() ? Optional.empty() : Optional.of(deadline),
                        allowance(rollout.path("maxFailures")),
                        Json.text(rollout, "onFailure").equals("Rollback")),
                Json.text(rollout, "hooks").equals("Immediate"));
    }

    private static RolloutStrategy.Window window(JsonNode window) {
        return new RolloutStrategy.Window(Json.text(window, "start"), duration(window.path("duration"), Duration.ZERO));
    }

    /** Parses a duration as Kubernetes writes it: {@code 90s}, {@code 1h30m}, {@code 1.5h}. */
    static Duration duration(JsonNode text, Duration absent) {
        if (text.isMissingNode()) {
            return absent;
        }
        return Duration.ofMillis(DURATION_PART
                .matcher(text.asText())
                .results()
                .mapToLong(part -> Math.round(Double.parseDouble(part.group(1)) * millis(part.group(2))))
                .sum());
    }

    private static long millis(String unit) {
        return switch (unit) {
            case "h" -> 3_600_000;
            case "m" -> 60_000;
            case "s" -> 1_000;
            default -> 1;
        };
    }

    static EdgeAllowance allowance(JsonNode text) {
        Matcher share = COUNT_OR_PERCENT.matcher(text.asText());
        if (!share.matches()) {
            return EdgeAllowance.NONE;
        }
        return new EdgeAllowance(Integer.parseInt(share.group(1)), "%".equals(share.group(2)));
    }
}
