package dev.drover.monitor;

import dev.drover.core.Ticker;
import dev.drover.placement.PlacementIndex;
import dev.drover.report.ReportBuilder;
import dev.drover.safety.BrakeGate;
import dev.drover.state.BrakeState;
import dev.drover.state.CopyQueries;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.Map;
import java.util.function.ToLongFunction;

/** The bean {@code census}: counts the fleet for the gauges, so that a scrape costs nothing but its text. */
public final class MetricsBean {
    private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(1);

    /** With a pause this many times as long as a count, counting takes at most 2% of a core. */
    private static final int REST = 50;

    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(15);

    private final HubQueries hub;
    private final PlacementIndex placements;
    private final CopyQueries copies;
    private final EdgeStateQueries edgeStates;
    private final BrakeState brakeState;
    private final ReportBuilder reports;
    private final Ticker ticker;
    private final BrakeGate brakeGate;
    private final MultiGauge problems;
    private final MultiGauge edges;
    private volatile FleetMetrics latest = new FleetMetrics(Map.of(), Map.of(), Map.of(), 0);

    public MetricsBean(
            HubQueries hub,
            PlacementIndex placements,
            CopyQueries copies,
            EdgeStateQueries edgeStates,
            BrakeState brakeState,
            ReportBuilder reports,
            Ticker ticker,
            BrakeGate brakeGate,
            MeterRegistry meters) {
        this.hub = hub;
        this.placements = placements;
        this.copies = copies;
        this.edgeStates = edgeStates;
        this.brakeState = brakeState;
        this.reports = reports;
        this.ticker = ticker;
        this.brakeGate = brakeGate;
        for (FleetMetrics.State state : FleetMetrics.State.values()) {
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
        long began = ticker.nanos();
        latest = FleetMetrics.take(hub, placements, copies, edgeStates, brakeState, reports, brakeGate);
        problems.register(latest.problems().keySet().stream()
                .<MultiGauge.Row<?>>map(trouble -> row(
                        Tags.of(
                                "edge",
                                trouble.edge(),
                                "reason",
                                trouble.reason().word()),
                        metrics -> metrics.problems().getOrDefault(trouble, 0L)))
                .toList());
        edges.register(latest.edges().keySet().stream()
                .<MultiGauge.Row<?>>map(edge ->
                        row(Tags.of("edge", edge), metrics -> metrics.edges().getOrDefault(edge, false) ? 1 : 0))
                .toList());
        long pause = ticker.since(began).multipliedBy(REST).toMillis();
        return Duration.ofMillis(Math.max(SHORTEST_PAUSE.toMillis(), Math.min(LONGEST_PAUSE.toMillis(), pause)));
    }

    /** A row reads the latest count, so it is never registered anew, and no scrape can miss it. */
    private MultiGauge.Row<?> row(Tags tags, ToLongFunction<FleetMetrics> value) {
        return MultiGauge.Row.of(tags, () -> value.applyAsLong(latest));
    }
}
