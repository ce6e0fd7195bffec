package dev.drover.rollout;

import dev.drover.core.Ticker;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Measures how long each edge of a rollout has been ready with its copies. Each {@link EdgeObserver} owns one. */
final class SoakTimers {
    /** The start is kept twice: as a reading of the ticker for timing, and as a time of day for the status. */
    private record Timer(long content, long startNanos, Instant start) {}

    private final Ticker ticker;
    private final InstantSource clock;
    private final Map<String, Timer> timers = new HashMap<>();

    SoakTimers(Ticker ticker, InstantSource clock) {
        this.clock = clock;
        this.ticker = ticker;
    }

    /** Goes on with a soak that began before Drover's start. A time in the future counts as now. */
    void resume(String edge, long content, Instant start) {
        Instant now = clock.instant();
        long elapsed = start.isAfter(now) ? 0 : TimeUnit.NANOSECONDS.convert(Duration.between(start, now));
        timers.put(edge, new Timer(content, ticker.nanos() - Math.min(elapsed, Long.MAX_VALUE / 2), start));
    }

    /** Starts the edge's timer unless it is running for this content, and says whether it has run for the soak. */
    boolean hasSoaked(String edge, long content, Duration soak) {
        Timer timer = timers.get(edge);
        if (timer == null || timer.content() != content) {
            // Rounded up, so that a restart cannot shorten the soak.
            long nanos = ticker.nanos();
            Instant start = clock.instant().truncatedTo(ChronoUnit.SECONDS).plusSeconds(1);
            timer = new Timer(content, nanos, start);
            timers.put(edge, timer);
        }
        return ticker.hasPassed(soak, timer.startNanos());
    }

    /** Empty if the edge's timer is not running. */
    Optional<Instant> start(String edge) {
        return Optional.ofNullable(timers.get(edge)).map(Timer::start);
    }

    void stop(String edge) {
        timers.remove(edge);
    }

    void retain(Set<String> edges) {
        timers.keySet().retainAll(edges);
    }
}
