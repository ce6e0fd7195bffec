package dev.drover.itest;

import static dev.drover.itest.Bodies.RED;
import static dev.drover.itest.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.Test;

class EventsIT extends Scenario {
    private List<JsonNode> eventsOfThePolicy() {
        return hub.listLike(new Ref("v1", "Event", "default", "")).stream()
                .filter(event -> event.at("/involvedObject/name").asText().equals(ns))
                .toList();
    }

    private void awaitDescribed(Ref ref, String line) {
        eventually(() -> assertThat(
                        hub.kubectl("describe", ref.plural(), ref.name()).orFail())
                .containsPattern(line));
    }

    @Test
    void kubectlShowsEachChangeOfAPolicyAndAnEdgeAndARestartRepeatsNone() {
        edge1.apply(namespace, Bodies.EMPTY);
        edge1.apply(settings, RED);
        hub.apply(settings, RED);
        propagate(only(edge1));
        awaitDescribed(policy, "Warning +Conflict .* drover +Applied is False: .*" + settings + " on edge-1");
        hub.patch(policy, "spec: {onConflict: Adopt}");
        awaitDescribed(policy, "Normal +Ready .* Ready is True");
        List<JsonNode> before = eventsOfThePolicy();

        drover.restart();
        Ref edge = Ref.ofEdge("edge-2");
        hub.patch(edge, "spec: {drain: true}");
        awaitDescribed(edge, "Normal +Drained .* Drained is True");
        hub.patch(edge, "spec: {drain: false}");
        letDroverCatchUp();

        assertThat(eventsOfThePolicy()).isEqualTo(before);
    }
}
