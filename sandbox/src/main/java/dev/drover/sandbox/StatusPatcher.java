package dev.drover.sandbox;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Patches the status of an edge's pods or claims, in place of the kubelets and the storage that the sandbox lacks.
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

    /** Reports a pending pod as ready, or a Job's as succeeded. An image tagged {@code broken} keeps it pending. */
    static Optional<ObjectNode> podPatch(JsonNode pod, boolean endsJobs, Instant now) {
        if (pod.path("spec").findValuesAsText("image").stream().anyMatch(image -> image.endsWith(":broken"))) {
            return Optional.empty();
        }
        boolean ends = endsJobs
                && pod.at("/metadata/ownerReferences").findValuesAsText("kind").contains("Job");
        ObjectNode patch = JsonNodeFactory.instance.objectNode();
        ObjectNode status = patch.putObject("status").put("phase", ends ? "Succeeded" : "Running");
        ObjectNode ready = status.putArray("conditions").addObject().put("type", "Ready");
        ready.put("status", ends ? "False" : "True");
        ready.put("lastTransitionTime", now.truncatedTo(ChronoUnit.SECONDS).toString());
        if (!ends) {
            // The READY column of kubectl counts running containers, and ignores the pod's Ready condition.
            for (JsonNode container : pod.at("/spec/containers")) {
                ObjectNode running = status.withArray("containerStatuses").addObject();
                running.put("name", container.path("name").asText()).put("ready", true);
                running.putObject("state").putObject("running");
            }
        }
        return Optional.of(patch);
    }

    /** Reports a pending PersistentVolumeClaim as Bound, with no volume. The class {@code broken} keeps it pending. */
    static Optional<ObjectNode> claimPatch(JsonNode claim) {
        JsonNode spec = claim.path("spec");
        if (!claim.at("/status/phase").asText().equals("Pending")
                || spec.path("storageClassName").asText().equals("broken")) {
            return Optional.empty();
        }
        ObjectNode patch = JsonNodeFactory.instance.objectNode();
        ObjectNode status = patch.putObject("status").put("phase", "Bound");
        status.set("accessModes", spec.path("accessModes"));
        status.set("capacity", spec.at("/resources/requests"));
        return Optional.of(patch);
    }
}
