package dev.drover.dialect.drover;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.spi.UnreachableTolerance;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses the durations and percentages in a Propagation's spec, in the forms that its CRD schema admits. */
final class SpecValues {
    private static final Pattern PART = Pattern.compile("(\\d{1,5}(?:\\.\\d{1,3})?)(ms|s|m|h)");
    private static final Pattern SHARE = Pattern.compile("(\\d{1,9})(%?)");

    private SpecValues() {}

    /** Parses a duration as Kubernetes writes it: {@code 90s}, {@code 1h30m}, {@code 1.5h}. */
    static Duration duration(JsonNode text, Duration absent) {
        if (text.isMissingNode()) {
            return absent;
        }
        return Duration.ofMillis(PART.matcher(text.asText())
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

    static UnreachableTolerance tolerance(JsonNode text) {
        Matcher share = SHARE.matcher(text.asText());
        if (!share.matches()) {
            return UnreachableTolerance.NONE;
        }
        return new UnreachableTolerance(Integer.parseInt(share.group(1)), "%".equals(share.group(2)));
    }
}
