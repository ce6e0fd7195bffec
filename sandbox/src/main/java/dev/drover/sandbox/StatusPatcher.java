package dev.drover.sandbox;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Patches the status of one core resource's objects on an edge, in place of a component that the sandbox lacks.
 *
 * @param fieldSelector escaped for a URL; empty for all objects
 * @param statusPatch the merge patch for an object, if it needs one
 */
record StatusPatcher(
        SandboxAdminClient edge,
        String resource,
        String fieldSelector,
        Function<JsonNode, Optional<ObjectNode>> statusPatch)
        implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(StatusPatcher.class);

    /** Patches the listed objects, and returns at the next watch event, so that an idle edge is not polled. */
    @Override
    public void run() {
        String collection = "/api/v1/" + resource + "?fieldSelector=" + fieldSelector;
        try {
            JsonNode list = edge.get(collection);
            for (JsonNode object : list.path("items")) {
                patch(object);
            }
            edge.awaitEvent(collection + "&watch=true&timeoutSeconds=10&resourceVersion="
                    + list.at("/metadata/resourceVersion").asText());
        } catch (IOException e) {
            LOG.debug("The edge is stopped, or an object has just changed; the next round looks again", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** The patch names the version that was listed, so it cannot undo a status that someone has written since. */
    private void patch(JsonNode object) throws IOException, InterruptedException {
        ObjectNode patch = statusPatch.apply(object).orElse(null);
        if (patch != null) {
            JsonNode metadata = object.path("metadata");
            patch.putObject("metadata").set("resourceVersion", metadata.path("resourceVersion"));
            String namespace = metadata.path("namespace").asText();
            String name = metadata.path("name").asText();
            edge.patch("/api/v1/namespaces/%s/%s/%s/status".formatted(namespace, resource, name), patch);
        }
    }
}
