package dev.drover.cli.hub;

import java.time.Duration;
import java.time.format.DateTimeParseException;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The {@code --timeout} flag of the commands that wait for a status condition. */
public final class TimeoutOption {
    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            defaultValue = "10m",
            converter = Time.class,
            description = "How long to wait for Drover, as in 90s or 1h30m. Default: 10m.")
    public Duration limit;

    /** Parses a duration as kubectl spells it. */
    public static final class Time implements ITypeConverter<Duration> {
        private static final Duration LONGEST = Duration.ofDays(365);

        @Override
        public Duration convert(String text) {
            Duration time;
            try {
                time = Duration.parse("PT" + text);
            } catch (DateTimeParseException e) {
                throw new TypeConversionException("'" + text + "' is not a time such as 90s, 5m or 1h30m");
            }
            if (time.toSeconds() < 1 || time.compareTo(LONGEST) > 0) {
                throw new TypeConversionException("'" + text + "' is not between a second and a year");
            }
            return time;
        }
    }
}
