package dev.drover.delivery;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.component.micrometer.MicrometerConstants;
import org.jspecify.annotations.Nullable;

/**
 * The Prometheus meters for requests to edges and for propagation time. They have the tags that camel-micrometer would
 * give them. Its endpoints are too slow here, as they compile a regular expression for each header of each exchange.
 */
public final class DeliveryMeters {
    private record Call(String action, String outcome) {}

    private final MeterRegistry meters;
    private final Map<Call, Counter> requests = new ConcurrentHashMap<>();
    private volatile Tags tags = Tags.empty();
    private volatile @Nullable DistributionSummary propagation;

    public DeliveryMeters(MeterRegistry meters) {
        this.meters = meters;
    }

    /** Registers the meters when the Camel context starts, because only then does the context have its name. */
    public void register(String context) {
        tags = Tags.of(MicrometerConstants.CAMEL_CONTEXT_TAG, context);
        propagation = DistributionSummary.builder("drover.propagation")
                .description("From a change being queued for a copy until the edge's watch shows it")
                .baseUnit("seconds")
                .tags(tags)
                .serviceLevelObjectives(0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300)
                .register(meters);
    }

    void countRequest(String action, String outcome) {
        requests.computeIfAbsent(
                        new Call(action, outcome),
                        call -> meters.counter("drover.edge.requests", tags.and("action", action, "outcome", outcome)))
                .increment();
    }

    void recordPropagation(Duration taken) {
        Objects.requireNonNull(propagation).record(taken.toNanos() / 1e9);
    }
}
