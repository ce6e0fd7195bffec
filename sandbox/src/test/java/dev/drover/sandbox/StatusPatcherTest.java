package dev.drover.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StatusPatcherTest {
    @Test
    void aPodBecomesRunningAndReady() {
        JsonNode patch =
                StatusPatcher.podPatch(pod("broken:1"), true, Instant.EPOCH).orElseThrow();
        assertThat(patch.at("/status/phase").asText()).isEqualTo("Running");
        assertThat(patch.at("/status/conditions/0/status").asText()).isEqualTo("True");
        assertThat(patch.at("/status/containerStatuses"))
                .hasToString("[{\"name\":\"c0\",\"ready\":true,\"state\":{\"running\":{}}}]");
    }

    @Test
    void oneImageTaggedBrokenKeepsThePodPending() {
        assertThat(StatusPatcher.podPatch(pod("web:1", "sidecar:broken"), true, Instant.EPOCH))
                .isEmpty();
    }

    @Test
    void aJobsPodSucceedsUnlessJobsAreKeptRunning() {
        ObjectNode pod = pod("tool:1");
        pod.putObject("metadata").putArray("ownerReferences").addObject().put("kind", "Job");
        assertThat(Stream.of(true, false))
                .map(endsJobs -> StatusPatcher.podPatch(pod, endsJobs, Instant.EPOCH)
                        .orElseThrow()
                        .at("/status/phase")
                        .asText())
                .containsExactly("Succeeded", "Running");
    }

    private static ObjectNode pod(String... images) {
        ObjectNode pod = JsonNodeFactory.instance.objectNode();
        ArrayNode containers = pod.putObject("spec").putArray("containers");
        for (String image : images) {
            String name = "c" + containers.size();
            containers.addObject().put("name", name).put("image", image);
        }
        return pod;
    }
}
