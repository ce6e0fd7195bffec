package dev.drover.itest.monitoring;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static dev.drover.itest.support.Manifests.RED;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests the Events that Drover writes on the hub. */
class EventsIT extends FleetTestBase {
    private List<JsonNode> eventsOfThePolicy() {
        return hub.listLike(new ObjectRef("v1", "Event", "default", "")).stream()
                .filter(event -> event.at("/involvedObject/kind").asText().equals("Propagation"))
                .filter(event -> event.at("/involvedObject/name").asText().equals(ns))
                .toList();
    }

    private void awaitDescribed(ObjectRef ref, String line) {
        eventually(() -> assertThat(hub.kubectl("describe", "--namespace", ns, ref.plural(), ref.name())
                        .orFail())
                .containsPattern(line));
    }

    @Test
    void kubectlShowsEachChangeOfAPolicyAndAnEdgeAndARestartRepeatsNone() {
        edge1.apply(namespace, Manifests.EMPTY);
        edge1.apply(settings, RED);
        hub.apply(settings, RED);
        propagate(only(edge1));
        awaitDescribed(policy, "Warning +Conflict .* drover +Applied is False: .*" + settings + " on edge-1");
        hub.patch(policy, "spec: {onConflict: Adopt}");
        awaitDescribed(policy, "Normal +Ready .* Ready is True");
        List<JsonNode> before = eventsOfThePolicy();

        drover.restart();
        ObjectRef edge = ObjectRef.ofEdge("edge-2");
        hub.patch(edge, "spec: {drain: true}");
        awaitDescribed(edge, "Normal +Drained .* Drained is True");
        hub.patch(edge, "spec: {drain: false}");
        letDroverCatchUp();

        assertThat(eventsOfThePolicy()).isEqualTo(before);
    }

    private List<String> eventsOfObjects() {
        return hub.listLike(new ObjectRef("v1", "Event", ns, "")).stream()
                .filter(event -> event.at("/source/component").asText().equals("drover"))
                .map(event -> event.at("/involvedObject/name").asText() + " "
                        + event.path("reason").asText())
                .toList();
    }

    @Test
    @Tag("slow")
    void kubectlShowsAnObjectsProblemOnceWhateverTheEdgesAndRestarts() {
        ObjectRef later = settings.named("later");
        for (TestCluster edge : List.of(edge1, edge2)) {
            edge.apply(namespace, Manifests.EMPTY);
            edge.apply(settings, RED);
            edge.apply(later, RED);
        }
        hub.apply(settings, RED);
        propagate(EVERY_EDGE);
        awaitDescribed(settings, "Warning +Conflict .* drover +On edge-1 and 1 other edge: ");

        drover.restart();
        letDroverCatchUp();
        // Its Event comes after any that the start would repeat, since both wait equally long in one queue.
        hub.apply(later, RED);
        awaitDescribed(later, "Warning +Conflict");

        assertThat(eventsOfObjects()).containsExactlyInAnyOrder("settings Conflict", "later Conflict");
    }
}
