package dev.drover.monitor;

import dev.drover.core.CopyKey;
import dev.drover.core.EdgeHealth;
import dev.drover.core.ObjectKey;
import dev.drover.monitor.FleetCounter.State;
import dev.drover.monitor.history.EdgeHistory;
import dev.drover.monitor.history.ObjectHistory;
import dev.drover.monitor.history.PolicyHistory;
import dev.drover.monitor.history.Timeline;
import dev.drover.monitor.rules.EdgeFlags;
import dev.drover.monitor.rules.Since;
import dev.drover.monitor.rules.TimelineEvent.EventType;
import dev.drover.monitor.rules.TimelineEvent.Topic;
import dev.drover.report.ReportBuilder;
import java.time.Clock;
import java.util.Optional;

/**
 * The bean {@code history}: records what happens in the fleet, whether or not anyone has the fleet page open. The queue
 * {@code census} records, one exchange at a time, and the page's thread reads.
 */
public final class HistoryBean {
    final Timeline timeline = new Timeline();
    final CopyHistory copies;
    final EdgeHistory edges;
    final PolicyHistory policies;

    private final ObjectHistory objects;
    private final ReportBuilder reports;
    private final Clock clock;

    public HistoryBean(ReportBuilder reports, Clock clock) {
        long now = clock.millis();
        this.reports = reports;
        this.clock = clock;
        this.copies = new CopyHistory(reports, timeline, clock);
        this.edges = new EdgeHistory(reports, timeline, now);
        this.policies = new PolicyHistory(reports.hub(), timeline);
        this.objects = new ObjectHistory(reports.placements(), timeline, now);
        timeline.add(Topic.of(EventType.STARTED), "", "", Since.exactly(now), "");
    }

    /** Has the next {@link #record} look at this hub object. Any thread may call it. */
    public void markChanged(ObjectKey object) {
        objects.markChanged(object);
    }

    /** Records the changes of hub objects, policies, rollouts and edges. Those of copies come from the count. */
    public void record() {
        long now = clock.millis();
        objects.record(now);
        policies.record(now);
        edges.record(now);
    }

    /** Since when a copy has been in the state that the page shows. On an edge that is lost, that is the edge's. */
    Optional<Since> since(CopyKey copy, State state) {
        EdgeHealth health = reports.edgeStates().get(copy.edge()).health();
        if (health.is(EdgeHealth.State.DOWN) ? state != State.UNWANTED : state == State.READY) {
            Optional<String> flag = EdgeFlags.contactWord(health);
            if (flag.isPresent()) {
                return edges.since(copy.edge(), flag.get());
            }
        }
        return copies.since(copy, state);
    }
}
