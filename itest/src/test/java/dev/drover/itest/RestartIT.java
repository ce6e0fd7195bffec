package dev.drover.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** After a restart, Drover and its agents list what the edges hold, and carry on from there. */
@NeedsProcesses
class RestartIT extends Scenario {
    @Test
    void editsDeletionsAndStatusStillTravel() {
        // A list this long is sent in several chunks.
        List<Ref> large = IntStream.range(0, 10)
                .mapToObj(number -> settings.named("large-" + number))
                .toList();
        large.forEach(ref -> hub.apply(ref, "data: {text: %s}".formatted("x".repeat(3000))));
        hub.apply(settings, Bodies.RED);
        hub.apply(service, Bodies.SERVICE);
        hub.apply(web, Bodies.deployment(1, "web:1"));
        propagate(EVERY_EDGE);
        awaitTrue(policy, "Ready");
        awaitReadyOnHub(1);

        fleet.restartAll();
        hub.apply(settings, Bodies.BLUE);
        hub.apply(web, Bodies.deployment(3, "web:2"));
        hub.delete(large.get(0));

        fleet.edges.forEach(edge -> awaitField(edge, settings, "/data/colour", "blue"));
        awaitGone(large.get(0));
        awaitReadyOnHub(3);
        awaitTrue(policy, "Ready");
        for (Site edge : fleet.edges) {
            assertField(hub, Ref.ofEdge(edge.name()), "/status/kubernetesVersion", edge.gitVersion());
        }
        assertThat(fleet.command("plan", "-o", "json")).doesNotContain(ns);
    }
}
