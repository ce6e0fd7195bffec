package dev.drover.monitor;

import dev.drover.core.ObjectKey;
import dev.drover.core.Ticker;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/**
 * The bean {@code metrics}: publishes the fleet's counts as gauges. The queue {@code census} recounts, one exchange at
 * a time, and a scrape only reads the latest counts.
 */
public final class MetricsBean {
    private static final Duration MIN_PAUSE = Duration.ofSeconds(1);
    private static final Duration MAX_PAUSE = Duration.ofSeconds(15);

    /** With a pause this many times as long as a count, counting takes at most 2% of a core. */
    private static final int PAUSE_FACTOR = 50;

    private final FleetCounter counter;
    private final CopyCountsCache copyCounts;
    private final Ticker ticker;
    private final MultiGauge problems;
    private final MultiGauge edges;
    private final RolloutGauges rollouts;
    private volatile FleetCounter.Counts latest = new FleetCounter.Counts(Map.of(), Map.of(), Map.of(), 0);

    public MetricsBean(FleetCounter counter, Ticker ticker, MeterRegistry meters) {
        this.counter = counter;
        this.ticker = ticker;
        this.copyCounts = new CopyCountsCache(counter.reports(), ticker);
        this.rollouts = new RolloutGauges(counter.reports().hub(), meters);
        for (FleetCounter.State state : FleetCounter.State.values()) {
            Gauge.builder("drover.copies", () -> latest.copies().getOrDefault(state, 0L))
                    .description("Copies that are wanted or held")
                    .tag("state", state.label())
                    .register(meters);
        }
        Gauge.builder("drover.withdrawals.held", () -> latest.held())
                .description("Copies whose deletion the brake holds")
                .register(meters);
        this.problems = MultiGauge.builder("drover.problems")
                .description("Copies that have a problem")
                .register(meters);
        this.edges = MultiGauge.builder("drover.edge.ready")
                .description("1 while the edge is Ready")
                .register(meters);
    }

    /** Has the next count read this hub object's copies again. Any thread may call it. */
    public void markChanged(ObjectKey object) {
        copyCounts.markChanged(object);
    }

    /** Returns how long to wait before the next count. */
    public Duration recount() {
        long began = ticker.nanos();
        copyCounts.refresh();
        latest = counter.count(copyCounts);
        problems.register(rows(
                latest.problems().keySet(),
                key -> Tags.of("edge", key.edge(), "reason", key.reason().text()),
                key -> latest.problems().getOrDefault(key, 0L)));
        edges.register(rows(
                latest.edges().keySet(),
                edge -> Tags.of("edge", edge),
                edge -> latest.edges().getOrDefault(edge, false) ? 1 : 0));
        rollouts.update();
        long pause = ticker.since(began).multipliedBy(PAUSE_FACTOR).toMillis();
        return Duration.ofMillis(Math.max(MIN_PAUSE.toMillis(), Math.min(MAX_PAUSE.toMillis(), pause)));
    }

    /** Each row reads the latest count when it is scraped, so it is never registered anew and no scrape misses it. */
    private static <K> List<MultiGauge.Row<?>> rows(Set<K> keys, Function<K, Tags> tags, ToLongFunction<K> value) {
        return keys.stream()
                .<MultiGauge.Row<?>>map(key -> MultiGauge.Row.of(tags.apply(key), () -> value.applyAsLong(key)))
                .toList();
    }
}
