package dev.drover.sandbox;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stands in for an edge's kubelets: it reports pending pods as running and ready, though nothing runs. */
record PodMarker(Admin edge) implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(PodMarker.class);
    private static final String PENDING = "/api/v1/pods?fieldSelector=status.phase%3DPending";

    /** One round. It ends once there may be more to do, so an idle edge is not asked over and over. */
    @Override
    public void run() {
        try {
            JsonNode pending = edge.get(PENDING);
            for (JsonNode pod : pending.path("items")) {
                Optional<JsonNode> change = change(pod, Instant.now());
                if (change.isPresent()) {
                    JsonNode meta = pod.path("metadata");
                    String namespace = meta.path("namespace").asText();
                    String name = meta.path("name").asText();
                    edge.patch("/api/v1/namespaces/" + namespace + "/pods/" + name + "/status", change.get());
                }
            }
            edge.awaitEvent(PENDING + "&watch=true&timeoutSeconds=10&resourceVersion="
                    + pending.at("/metadata/resourceVersion").asText());
        } catch (IOException e) {
            LOG.debug("The edge is stopped, or a pod has just gone; the next round looks again", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** The patch that makes a pod ready. A pod with an image tagged {@code broken} gets none, to show a failure. */
    static Optional<JsonNode> change(JsonNode pod, Instant now) {
        if (pod.path("spec").findValuesAsText("image").stream().anyMatch(image -> image.endsWith(":broken"))) {
            return Optional.empty();
        }
        ObjectNode patch = JsonNodeFactory.instance.objectNode();
        patch.putObject("status")
                .put("phase", "Running")
                .putArray("conditions")
                .addObject()
                .put("type", "Ready")
                .put("status", "True")
                .put("lastTransitionTime", now.truncatedTo(ChronoUnit.SECONDS).toString());
        return Optional.of(patch);
    }
}
