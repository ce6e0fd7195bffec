package dev.drover.camel;

import dev.drover.store.Braking;
import dev.drover.store.Census;
import dev.drover.store.Store;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.Map;
import java.util.function.ToLongFunction;

/** The bean {@code census}: counts the fleet for the gauges, so that a scrape costs nothing but its text. */
public final class CensusBean {
    private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(1);

    /** With a pause this many times as long as a count, counting takes at most 2% of a core. */
    private static final int REST = 50;

    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(15);

    private final Store store;
    private final Braking braking;
    private final MultiGauge problems;
    private final MultiGauge edges;
    private volatile Census latest = new Census(Map.of(), Map.of(), Map.of(), 0);

    CensusBean(Store store, Braking braking, MeterRegistry meters) {
        this.store = store;
        this.braking = braking;
        for (Census.State state : Census.State.values()) {
            Gauge.builder("drover.copies", () -> latest.copies().getOrDefault(state, 0L))
                    .description("Copies that are wanted or held")
                    .tag("state", state.word())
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

    /** Returns how long to wait before the next count. */
    public Duration take() {
        long began = store.ticker().nanos();
        latest = Census.take(store, braking);
        problems.register(latest.problems().keySet().stream()
                .<MultiGauge.Row<?>>map(trouble -> row(
                        Tags.of(
                                "edge",
                                trouble.edge(),
                                "reason",
                                trouble.reason().word()),
                        census -> census.problems().getOrDefault(trouble, 0L)))
                .toList());
        edges.register(latest.edges().keySet().stream()
                .<MultiGauge.Row<?>>map(edge ->
                        row(Tags.of("edge", edge), census -> census.edges().getOrDefault(edge, false) ? 1 : 0))
                .toList());
        long pause = store.ticker().since(began).multipliedBy(REST).toMillis();
        return Duration.ofMillis(Math.max(SHORTEST_PAUSE.toMillis(), Math.min(LONGEST_PAUSE.toMillis(), pause)));
    }

    /** A row reads the latest count, so it is never registered anew, and no scrape can miss it. */
    private MultiGauge.Row<?> row(Tags tags, ToLongFunction<Census> value) {
        return MultiGauge.Row.of(tags, () -> value.applyAsLong(latest));
    }
}
