package dev.drover.sandbox;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Optional;

/** Stands in for an edge's storage: it reports pending PersistentVolumeClaims as Bound, though there is no volume. */
final class FakeVolumeBinder {
    private FakeVolumeBinder() {}

    /**
     * Builds the patch that binds a pending claim. A claim of the class {@code broken} gets none, to show a failure.
     */
    static Optional<ObjectNode> statusPatch(JsonNode claim) {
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
