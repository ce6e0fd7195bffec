package dev.drover.sandbox;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** Stands in for an edge's kubelets: it reports pending pods as ready, and a Job's as succeeded. Nothing runs. */
final class FakeKubelet {
    static final String PENDING = "status.phase%3DPending";

    private FakeKubelet() {}

    /** Builds the patch for a pending pod. A pod with an image tagged {@code broken} gets none, to show a failure. */
    static Optional<ObjectNode> statusPatch(JsonNode pod, boolean endsJobs, Instant now) {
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
        return Optional.of(patch);
    }
}
