package dev.drover.delivery.rules;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * Slows down the correction of drift when something on the edge keeps changing a copy back.
 *
 * @param times the monotonic times of the recent corrections, the latest last
 * @param isContested true from the fifth correction in a minute, until one correction has lasted for a minute
 */
public record DriftBackoff(List<Long> times, boolean isContested) {
    public static final DriftBackoff NONE = new DriftBackoff(List.of(), false);

    private static final int CONTESTED_AFTER = 5;
    private static final Duration WINDOW = Duration.ofMinutes(1);
    private static final Duration PAUSE = Duration.ofSeconds(20);

    /** Records one more correction. */
    public DriftBackoff at(long now) {
        List<Long> recent = Stream.concat(times.stream().filter(time -> now - time < WINDOW.toNanos()), Stream.of(now))
                .toList();
        return new DriftBackoff(recent, recent.size() >= (isContested ? 2 : CONTESTED_AFTER));
    }

    public boolean isPaused(long now) {
        return isContested && now - times.get(times.size() - 1) < PAUSE.toNanos();
    }
}
