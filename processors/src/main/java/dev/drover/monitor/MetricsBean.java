package dev.drover.monitor;

import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import dev.drover.core.ProblemReason;
import dev.drover.core.Ticker;
import dev.drover.monitor.rules.NamedEdges;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/**
 * The bean {@code metrics}: publishes the fleet's counts as gauges. The queue {@code census} recounts, one exchange at
 * a time, and a scrape only reads the latest counts.
 */
public final class MetricsBean {
    private static final Duration MIN_PAUSE = Duration.ofSeconds(1);
    private static final Duration MAX_PAUSE = Duration.ofSeconds(15);

    /** With a pause this many times as long as a count, counting takes at most 2% of a core. */
    private static final int PAUSE_FACTOR = 50;

    private static final String HELD = "held";

    private record ProblemLabels(String edge, ProblemReason reason) {}

    private final FleetCounter counter;
    private final CopyCountsCache copyCounts;
    private final Ticker ticker;
    private final MultiGauge problems;
    private final MultiGauge edges;
    private final RolloutGauges rollouts;
    private final ReadPacer<String> pacer;

    /** The counts, with only the edges that the labels name. */
    private volatile FleetCounter.Counts latest = new FleetCounter.Counts(Map.of(), Map.of(), Map.of());

    /** How many edges are Ready, and how many are not. */
    private volatile Map<Boolean, Long> edgeTotals = Map.of();

    private volatile long held;

    public MetricsBean(FleetCounter counter, HistoryBean history, Ticker ticker, MeterRegistry meters) {
        this.counter = counter;
        this.ticker = ticker;
        this.pacer = new ReadPacer<>(ticker);
        this.copyCounts = new CopyCountsCache(counter.reports(), history.copies, ticker);
        this.rollouts = new RolloutGauges(counter.reports().hub(), meters);
        for (FleetCounter.State state : FleetCounter.State.values()) {
            Gauge.builder("drover.copies", () -> latest.copies().getOrDefault(state, 0L))
                    .description("Copies that are wanted or held")
                    .tag("state", state.label())
                    .register(meters);
        }
        for (boolean isReady : List.of(true, false)) {
            Gauge.builder("drover.edges", () -> edgeTotals.getOrDefault(isReady, 0L))
                    .description("Edges that are Ready, and that are not")
                    .tag("state", isReady ? "Ready" : "NotReady")
                    .register(meters);
        }
        Gauge.builder("drover.withdrawals.held", () -> held)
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
        FleetCounter.Counts all = counter.count(copyCounts);
        edgeTotals =
                all.edges().values().stream().collect(Collectors.partitioningBy(ready -> ready, Collectors.counting()));
        latest = new FleetCounter.Counts(
                all.copies(),
                NamedEdges.problems(all.problems(), latest.problems().keySet()),
                NamedEdges.readiness(all.edges(), latest.edges().keySet()));
        recountHeld();

        Set<ProblemLabels> labels = new HashSet<>();
        latest.problems()
                .forEach((edge, counts) ->
                        counts.keySet().forEach(reason -> labels.add(new ProblemLabels(edge, reason))));
        problems.register(rows(
                labels,
                key -> Tags.of("edge", key.edge(), "reason", key.reason().text()),
                key -> latest.problems().getOrDefault(key.edge(), Map.of()).getOrDefault(key.reason(), 0L)));
        edges.register(rows(
                latest.edges().keySet(),
                edge -> Tags.of("edge", edge),
                edge -> latest.edges().getOrDefault(edge, false) ? 1 : 0));
        rollouts.update();
        long pause = ticker.since(began).multipliedBy(PAUSE_FACTOR).toMillis();
        return Duration.ofMillis(Math.max(MIN_PAUSE.toMillis(), Math.min(MAX_PAUSE.toMillis(), pause)));
    }

    private void recountHeld() {
        if (!counter.reports().brakeState().get().isEngaged()) {
            held = 0;
            pacer.recordRead(HELD, 0);
        } else if (pacer.delayOf(HELD).isZero()) {
            List<CopyKey> unwanted = counter.reports().copies().unwanted().toList();
            held = unwanted.stream().filter(counter.brakeGate()::holds).count();
            pacer.recordRead(HELD, unwanted.size());
        }
    }

    /** Each row reads the latest count when it is scraped, so it is never registered anew and no scrape misses it. */
    private static <K> List<MultiGauge.Row<?>> rows(Set<K> keys, Function<K, Tags> tags, ToLongFunction<K> value) {
        return keys.stream()
                .<MultiGauge.Row<?>>map(key -> MultiGauge.Row.of(tags.apply(key), () -> value.applyAsLong(key)))
                .toList();
    }
}
