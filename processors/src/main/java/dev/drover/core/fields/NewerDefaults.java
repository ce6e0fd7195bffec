package dev.drover.core.fields;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;

/**
 * Removes from a copy the defaults that Kubernetes has added since 1.27, or sets only under a feature gate. They have a
 * field manager, like a field that the author wrote, so only this table tells them apart. An edge that lacks such a
 * field behaves as its default says.
 */
public final class NewerDefaults {
    private NewerDefaults() {}

    /** Removes the defaults that some supported edge would refuse. An edge that knows one fills it in again. */
    public static void removeRefusable(ObjectNode object) {
        JsonNode spec = object.path("spec");
        switch (ObjectKey.of(object).kind().toString()) {
            case "Job.batch" ->
                removeIf(spec, "podReplacementPolicy", spec.has("podFailurePolicy") ? "Failed" : "TerminatingOrFailed");
            case "Service" -> {
                // Before 1.29, only a Service with node ports may have this policy.
                if (spec.path("type").asText().equals("ClusterIP")) {
                    removeIf(spec, "externalTrafficPolicy", "Cluster");
                }
            }
            default -> {}
        }
    }

    /** Removes the defaults that every supported edge accepts, but does not store while their gate is off. */
    public static void removeGated(Kind kind, ObjectNode object) {
        JsonNode spec = object.path("spec");
        switch (kind.toString()) {
            case "StatefulSet.apps" -> {
                removeIf(spec.at("/updateStrategy/rollingUpdate"), "maxUnavailable", "1");
                removeIf(spec.path("persistentVolumeClaimRetentionPolicy"), "whenDeleted", "Retain");
                removeIf(spec.path("persistentVolumeClaimRetentionPolicy"), "whenScaled", "Retain");
            }
            case "Pod" ->
                spec.findValues("resizePolicy").stream()
                        .flatMap(JsonNode::valueStream)
                        .filter(policy -> Json.text(policy, "restartPolicy").equals("NotRequired"))
                        .forEach(policy -> ((ObjectNode) policy).removeAll());
            case "CSIDriver.storage.k8s.io" -> removeIf(spec, "seLinuxMount", "false");
            default -> {}
        }
    }

    private static void removeIf(JsonNode parent, String field, String value) {
        if (parent.path(field).asText().equals(value)) {
            Json.remove(parent, "", field);
        }
    }
}
