package dev.drover.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.InMemoryHubState;
import dev.drover.core.CopyKey;
import dev.drover.core.EdgeHealth;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.dialect.drover.DroverDialect;
import dev.drover.monitor.FleetCounter.State;
import dev.drover.monitor.rules.Since;
import dev.drover.monitor.rules.TimelineEvent;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the history claims of the states that it finds at a start. */
class HistoryBeanTest {
    private static final long START = Instant.parse("2027-01-02T12:00:00Z").toEpochMilli();
    private static final EdgeHealth DOWN = new EdgeHealth(EdgeHealth.State.DOWN, "Unreachable", "it is away");
    private static final CopyKey COPY = new CopyKey("a", Fixtures.key("ConfigMap/shop/pages"));

    private final InMemoryHubState state = new InMemoryHubState(new DroverDialect());
    private long now = START;
    private final InstantSource time = () -> Instant.ofEpochMilli(now);
    private final HistoryBean history = new HistoryBean(state.wiring.reports, time.withZone(ZoneOffset.UTC));
    private final CopyCountsCache counts =
            new CopyCountsCache(state.wiring.reports, history.copies, state.wiring.ticker);

    private void countAt(long millis) {
        now = START + millis;
        counts.markChanged(COPY.object());
        history.record();
        counts.refresh();
    }

    private void putLostEdge(String name, String since) {
        state.put(
                "EdgeCluster.drover.dev//" + name,
                "status: {conditions: [{type: Ready, status: 'False', lastTransitionTime: '%s'}]}".formatted(since));
        state.wiring.edgeStates.recordHealth(name, DOWN);
    }

    @Test
    void anOutageFromBeforeTheStartHasTheHubsTimeAndOneThatTheStartFoundHasNone() {
        putLostEdge("a", "2027-01-02T11:00:00Z");
        putLostEdge("b", "2027-01-02T12:00:01Z");
        countAt(2000);

        assertThat(history.since(COPY, State.UNREACHABLE)).contains(Since.exactly(START - 3_600_000));
        assertThat(history.edges.since("b", "Unreachable")).contains(Since.atLeast(START + 2000));
        assertThat(history.timeline
                        .read(TimelineEvent.Scope.FLEET, List.of(), 0)
                        .items())
                .map(event -> event.topic().type() + " " + event.edges().first())
                .containsExactly("FLAG_SET [b]", "STARTED []", "FLAG_SET [a]");
    }

    @Test
    void aFailureThatTheFirstCheckFindsMayBeOlderAndAStateThatWasNotCountedHasNoTime() {
        state.put("EdgeCluster.drover.dev//a", "spec: {unschedulable: true}");
        state.wiring.copies.track(COPY);
        countAt(1000);
        state.wiring.copies.recordProblem(COPY, new Problem(ProblemReason.REJECTED, "no"));
        assertThat(history.since(COPY, State.FAILED)).isEmpty();

        countAt(2000);
        countAt(3000);
        assertThat(history.since(COPY, State.FAILED)).contains(Since.atLeast(START + 2000));
        assertThat(history.edges.since("a", "Cordoned")).contains(Since.atLeast(START + 1000));

        state.wiring.copies.recordProblem(COPY, new Problem(ProblemReason.HELD, "it waits"));
        countAt(4000);
        assertThat(history.since(COPY, State.HELD)).contains(Since.exactly(START + 4000));
    }
}
