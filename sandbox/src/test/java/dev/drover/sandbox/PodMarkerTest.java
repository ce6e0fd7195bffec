package dev.drover.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class PodMarkerTest {
    @Test
    void aPodBecomesRunningAndReady() {
        JsonNode patch = PodMarker.change(pod("broken:1"), Instant.EPOCH).orElseThrow();
        assertThat(patch.at("/status/phase").asText()).isEqualTo("Running");
        assertThat(patch.at("/status/conditions/0/status").asText()).isEqualTo("True");
    }

    @Test
    void oneImageTaggedBrokenKeepsThePodPending() {
        assertThat(PodMarker.change(pod("web:1", "sidecar:broken"), Instant.EPOCH))
                .isEmpty();
    }

    private static JsonNode pod(String... images) {
        ObjectNode pod = JsonNodeFactory.instance.objectNode();
        ArrayNode containers = pod.putObject("spec").putArray("containers");
        for (String image : images) {
            containers.addObject().put("image", image);
        }
        return pod;
    }
}
