package dev.drover.rollout.rules;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import dev.drover.spi.RolloutStrategy;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Tells whether any of a rollout's maintenance windows is open in a time zone. A window opens by the local clock, and
 * stays open for its duration in elapsed time. A start that daylight saving skips moves forward by the length of the
 * gap, and a start that it repeats counts only the first time.
 */
public final class WindowSchedule {
    private static final CronParser PARSER = new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));
    private static final ZonedDateTime ANY_TIME = Instant.EPOCH.atZone(ZoneOffset.UTC);

    private record Parsed(ExecutionTime starts, Duration duration) {}

    private final List<Parsed> windows = new ArrayList<>();
    private final List<String> errors = new ArrayList<>();

    /** A window that cannot be evaluated never opens, and {@link #error} names it. */
    public WindowSchedule(List<RolloutStrategy.Window> specs) {
        for (RolloutStrategy.Window spec : specs) {
            String name = "the window \"" + spec.start() + "\"";
            try {
                // The library takes "sun" for 7, and so would refuse "sun-thu" as a range that runs backwards.
                String line = spec.start().replaceAll("(?i)sun-", "0-");
                ExecutionTime starts = ExecutionTime.forCron(PARSER.parse(line));
                if (starts.nextExecution(ANY_TIME).isEmpty() || spec.duration().isZero()) {
                    errors.add(name + " never opens");
                } else {
                    windows.add(new Parsed(starts, spec.duration()));
                }
            } catch (IllegalArgumentException e) {
                errors.add(name + " is no cron line: " + e.getMessage());
            }
        }
    }

    public Optional<String> error() {
        return errors.stream().findFirst();
    }

    /**
     * The start of the first window that has not ended yet. That is no later than {@code now} if a window is open.
     * Empty if none will ever open.
     */
    public Optional<Instant> opening(ZoneId zone, Instant now) {
        return windows.stream()
                .flatMap(window -> firstStartAfter(window, zone, now.minus(window.duration())).stream())
                .min(Comparator.naturalOrder());
    }

    /** The library is given local times as if they were UTC, so that no change of offset can make it skip a day. */
    private static Optional<Instant> firstStartAfter(Parsed window, ZoneId zone, Instant after) {
        ZoneOffset lowest = Stream.of(after.minus(Duration.ofDays(1)), after)
                .map(zone.getRules()::getOffset)
                .min(Comparator.comparing(ZoneOffset::getTotalSeconds))
                .orElseThrow();
        LocalDateTime from = LocalDateTime.ofInstant(after, lowest).truncatedTo(ChronoUnit.MINUTES);
        Optional<ZonedDateTime> local = Optional.of(from.atZone(ZoneOffset.UTC));
        while (local.isPresent()) {
            local = window.starts().nextExecution(local.get());
            Optional<Instant> start =
                    local.map(each -> each.toLocalDateTime().atZone(zone).toInstant());
            if (start.filter(after::isBefore).isPresent()) {
                return start;
            }
        }
        return Optional.empty();
    }
}
