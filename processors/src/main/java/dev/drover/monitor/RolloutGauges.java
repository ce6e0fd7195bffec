package dev.drover.monitor;

import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.ObjectKey;
import dev.drover.monitor.rules.RolloutReport;
import dev.drover.spi.Policy;
import dev.drover.spi.RolloutWait;
import dev.drover.state.HubQueries;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Publishes the rollouts as gauges, each with at most one series for a policy. Only a policy whose status has changed
 * is read again. The {@link MetricsBean} updates them, one call at a time, and a scrape reads them on any thread.
 */
final class RolloutGauges {
    private enum Family {
        REVISION("revision", "The number of the present revision", null),
        WAVE("wave", "The wave that waits, or 0", null),
        FAILED_EDGES("failed.edges", "Edges that have missed the deadline", null),
        ROLLED_BACK("rolled.back", "1 while an undo is in force", null),
        WAITING("waiting", "1 for what the rollout waits for", null),
        WAITING_UNTIL("waiting.until", "The Unix time at which the soak ends or the window opens", "seconds");

        private final String meter;
        private final String description;
        private final @Nullable String unit;

        Family(String name, String description, @Nullable String unit) {
            this.meter = "drover.rollout." + name;
            this.description = description;
            this.unit = unit;
        }
    }

    private record SeriesId(Family family, Tags tags) {}

    private record Series(Gauge gauge, AtomicLong value) {}

    /** A policy's series, and the status that they show. */
    private static final class Published {
        final Map<SeriesId, Series> series = new HashMap<>();
        CanonicalJson status = CanonicalJson.EMPTY;
    }

    private final HubQueries hub;
    private final MeterRegistry meters;
    private final Map<ObjectKey, Published> byPolicy = new HashMap<>();

    RolloutGauges(HubQueries hub, MeterRegistry meters) {
        this.hub = hub;
        this.meters = meters;
    }

    /** After an edit of a spec, the last status counts until the next. */
    void update() {
        Set<ObjectKey> gone = new HashSet<>(byPolicy.keySet());
        for (Policy policy : hub.policiesWithRollout()) {
            gone.remove(policy.key());
            show(policy.key(), hub.get(policy.key()).map(HubObject::status).orElse(CanonicalJson.EMPTY));
        }
        gone.forEach(policy -> show(policy, CanonicalJson.EMPTY));
        byPolicy.keySet().removeAll(gone);
    }

    private void show(ObjectKey policy, CanonicalJson status) {
        Published published = byPolicy.computeIfAbsent(policy, same -> new Published());
        boolean isSame = published.status.equals(status);
        published.status = status;
        if (isSame) {
            return;
        }
        Tags tags = Tags.of("policy", hub.dialects().nameOf(policy));
        Map<SeriesId, Long> values = RolloutReport.read(status.tree())
                .map(report -> valuesOf(report, tags))
                .orElse(Map.of());
        published.series.forEach((id, series) -> {
            if (!values.containsKey(id)) {
                meters.remove(series.gauge());
            }
        });
        published.series.keySet().retainAll(values.keySet());
        values.forEach((id, value) -> published
                .series
                .computeIfAbsent(id, same -> register(id, value))
                .value()
                .set(value));
    }

    private static Map<SeriesId, Long> valuesOf(RolloutReport report, Tags tags) {
        Map<SeriesId, Long> values = new HashMap<>();
        values.put(new SeriesId(Family.REVISION, tags), (long) report.revision());
        values.put(new SeriesId(Family.WAVE, tags), (long) report.waitingWave());
        values.put(
                new SeriesId(Family.FAILED_EDGES, tags), (long) report.failed().size());
        values.put(new SeriesId(Family.ROLLED_BACK, tags), report.undo().isPresent() ? 1L : 0L);
        report.waiting()
                .map(wait -> tags.and("reason", wait.reason().text()))
                .ifPresent(withReason -> values.put(new SeriesId(Family.WAITING, withReason), 1L));
        report.waiting()
                .flatMap(RolloutWait::until)
                .ifPresent(time -> values.put(new SeriesId(Family.WAITING_UNTIL, tags), time.getEpochSecond()));
        return values;
    }

    private Series register(SeriesId id, long first) {
        AtomicLong value = new AtomicLong(first);
        Gauge gauge = Gauge.builder(id.family().meter, value::get)
                .description(id.family().description)
                .baseUnit(id.family().unit)
                .tags(id.tags())
                .register(meters);
        return new Series(gauge, value);
    }
}
