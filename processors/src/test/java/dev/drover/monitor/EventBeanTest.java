package dev.drover.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.InMemoryHubState;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.dialect.drover.DroverDialect;
import dev.drover.hub.StatusWrite;
import dev.drover.hub.StatusWriter;
import dev.drover.monitor.rules.KubernetesEvent;
import dev.drover.status.StatusDecision;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EventBeanTest {
    private final InMemoryHubState state = new InMemoryHubState(new DroverDialect());
    private final EventBean events = new EventBean(state.hub, state.wiring.ticker, state.wiring.clock);

    private List<HubObject> join(int edges) {
        return IntStream.range(0, edges)
                .mapToObj(n -> state.put("EdgeCluster.drover.dev//e%04d".formatted(n), "spec: {pull: {}}"))
                .toList();
    }

    private List<KubernetesEvent> write(List<HubObject> edges, String status, String reason) {
        CanonicalJson written = CanonicalJson.of(Json.parse("""
                {"conditions": [{"type": "Ready", "status": "%s", "reason": "%s", "message": "so it is"}]}
                """.formatted(status, reason)));
        return edges.stream()
                .map(edge -> new StatusDecision.Write(new StatusWrite(edge, written, false), Duration.ZERO))
                .flatMap(write -> events.ofWrite(write, StatusWriter.Outcome.WRITTEN).stream())
                .toList();
    }

    @Test
    void eachOfAThousandEdgesGetsItsEvent() {
        assertThat(write(join(1000), "True", "Connected")).hasSize(1000);

        state.pass(Duration.ofSeconds(10));

        assertThat(events.ofManyEdges()).isEmpty();
    }

    @Test
    void inALargerFleetTheEdgesThatChangeTogetherShareAnEventForEachReason() {
        List<HubObject> edges = join(2000);

        assertThat(write(edges.subList(0, 1990), "True", "Connected")).hasSize(5);
        assertThat(write(edges.subList(1990, 1996), "False", "Unreachable")).hasSize(5);
        assertThat(events.ofManyEdges()).isEmpty();

        state.pass(Duration.ofSeconds(10));

        assertThat(events.ofManyEdges())
                .map(event -> Json.text(event.json().tree(), "type") + " " + events.describe(event))
                .containsExactly(
                        "Normal Ready is True on 1985 edges (e0005, e0006, e0007, e0008, e0009 and 1980 more)."
                                + " On e0005: so it is",
                        "Warning Ready is False on e1995: so it is");
        assertThat(write(edges.subList(0, 1), "False", "Unreachable")).hasSize(1);
    }
}
