package dev.drover.itest.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.NeedsProcessBackend;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Tests that after a restart, Drover and its agents list what the edges hold and carry on from there. */
@NeedsProcessBackend
public class RestartIT extends FleetTestBase {
    @Test
    void editsDeletionsAndStatusStillTravel() {
        // A list this long is sent in several chunks.
        List<ObjectRef> large = IntStream.range(0, 10)
                .mapToObj(number -> settings.named("large-" + number))
                .toList();
        large.forEach(ref -> hub.apply(ref, "data: {text: %s}".formatted("x".repeat(3000))));
        hub.apply(settings, Manifests.RED);
        hub.apply(service, Manifests.SERVICE);
        hub.apply(web, Manifests.deployment(1, "web:1"));
        propagate(EVERY_EDGE);
        awaitTrue(policy, "Ready");
        awaitReadyOnHub(1);

        fleet.restartAll();
        hub.apply(settings, Manifests.BLUE);
        hub.apply(web, Manifests.deployment(3, "web:2"));
        hub.delete(large.get(0));

        fleet.edges.forEach(edge -> awaitField(edge, settings, "/data/colour", "blue"));
        awaitGone(large.get(0));
        awaitReadyOnHub(3);
        awaitTrue(policy, "Ready");
        for (TestCluster edge : fleet.edges) {
            assertField(hub, ObjectRef.ofEdge(edge.name()), "/status/kubernetesVersion", edge.gitVersion());
        }
        assertThat(fleet.command("plan", "-o", "json")).doesNotContain(ns);
    }
}
