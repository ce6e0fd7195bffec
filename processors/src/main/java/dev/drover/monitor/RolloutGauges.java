package dev.drover.monitor;

import dev.drover.monitor.rules.RolloutReport;
import dev.drover.spi.RolloutWait;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Publishes the rollouts as gauges, each with at most one series for a policy. The {@link MetricsBean} updates them,
 * one call at a time, and a scrape reads them on any thread.
 */
final class RolloutGauges {
    private record Sample(Tags tags, long value) {}

    private static final class Family {
        private final MultiGauge gauge;
        private final BiFunction<Tags, RolloutReport, Optional<Sample>> sampler;
        private volatile Map<Tags, Long> latest = Map.of();

        Family(MultiGauge gauge, BiFunction<Tags, RolloutReport, Optional<Sample>> sampler) {
            this.gauge = gauge;
            this.sampler = sampler;
        }

        void update(Map<String, RolloutReport> byPolicy) {
            Map<Tags, Long> next = new HashMap<>();
            byPolicy.forEach((policy, report) -> sampler.apply(Tags.of("policy", policy), report)
                    .ifPresent(sample -> next.put(sample.tags(), sample.value())));
            latest = next;
            gauge.register(MetricsBean.rows(next.keySet(), tags -> tags, tags -> latest.getOrDefault(tags, 0L)));
        }
    }

    private final MeterRegistry meters;
    private final List<Family> families;

    RolloutGauges(MeterRegistry meters) {
        this.meters = meters;
        this.families = List.of(
                always("revision", "The number of the present revision", RolloutReport::revision),
                always("wave", "The wave that waits, or 0", RolloutReport::waitingWave),
                always(
                        "failed.edges",
                        "Edges that have missed the deadline",
                        report -> report.failed().size()),
                always(
                        "rolled.back",
                        "1 while an undo is in force",
                        report -> report.undo().isPresent() ? 1 : 0),
                new Family(
                        gauge("waiting", "1 for what the rollout waits for", null),
                        (tags, report) -> report.waiting()
                                .map(wait -> new Sample(
                                        tags.and("reason", wait.reason().text()), 1))),
                new Family(
                        gauge("waiting.until", "The Unix time at which the soak ends or the window opens", "seconds"),
                        (tags, report) -> report.waiting()
                                .flatMap(RolloutWait::until)
                                .map(time -> new Sample(tags, time.getEpochSecond()))));
    }

    void update(Map<String, RolloutReport> byPolicy) {
        families.forEach(family -> family.update(byPolicy));
    }

    private Family always(String name, String description, Function<RolloutReport, Integer> value) {
        return new Family(
                gauge(name, description, null), (tags, report) -> Optional.of(new Sample(tags, value.apply(report))));
    }

    private MultiGauge gauge(String name, String description, @Nullable String unit) {
        return MultiGauge.builder("drover.rollout." + name)
                .description(description)
                .baseUnit(unit)
                .register(meters);
    }
}
