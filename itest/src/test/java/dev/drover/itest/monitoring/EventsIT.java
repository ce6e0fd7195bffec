package dev.drover.itest.monitoring;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static dev.drover.itest.support.Manifests.RED;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.ObjectRef;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Tests the Events that Drover writes on the hub. */
class EventsIT extends FleetTestBase {
    private List<JsonNode> eventsOfThePolicy() {
        return hub.listLike(new ObjectRef("v1", "Event", "default", "")).stream()
                .filter(event -> event.at("/involvedObject/name").asText().equals(ns))
                .toList();
    }

    private void awaitDescribed(ObjectRef ref, String line) {
        eventually(() -> assertThat(
                        hub.kubectl("describe", ref.plural(), ref.name()).orFail())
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
}
