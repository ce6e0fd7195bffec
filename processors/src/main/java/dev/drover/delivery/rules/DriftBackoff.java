package dev.drover.delivery.rules;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * How often a copy has had to be put right of late.
 *
 * @param times readings of the monotonic clock, the latest last
 * @param isContested from the fifth repair in a minute, until one has stood for a minute
 */
public record DriftBackoff(List<Long> times, boolean isContested) {
    public static final DriftBackoff NONE = new DriftBackoff(List.of(), false);

    private static final int MOST = 5;
    private static final Duration WINDOW = Duration.ofMinutes(1);
    private static final Duration PAUSE = Duration.ofSeconds(20);

    /** With one more. */
    public DriftBackoff at(long now) {
        List<Long> recent = Stream.concat(times.stream().filter(time -> now - time < WINDOW.toNanos()), Stream.of(now))
                .toList();
        return new DriftBackoff(recent, recent.size() >= (isContested ? 2 : MOST));
    }

    public boolean isPaused(long now) {
        return isContested && now - times.get(times.size() - 1) < PAUSE.toNanos();
    }
}
