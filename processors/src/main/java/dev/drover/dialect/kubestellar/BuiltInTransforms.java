package dev.drover.dialect.kubestellar;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import java.util.List;

/** Removes from a copy the fields of Services, Jobs and metadata that KubeStellar removes and Drover would keep. */
final class BuiltInTransforms {

    private static final String PRESERVE = "control.kubestellar.io/preserve";

    private BuiltInTransforms() {}

    static boolean applyTo(JsonNode object) {
        ObjectKey key = ObjectKey.of(object);
        JsonNode metadata = object.path("metadata");
        return key.is(Kind.SERVICE) || key.is(Kind.JOB) || metadata.has("generateName");
    }

    static void apply(ObjectNode copy, CanonicalJson source) {
        Json.remove(copy, "/metadata", "generateName");
        ObjectKey key = ObjectKey.of(copy);
        if (key.is(Kind.SERVICE)) {
            stripService(copy, source);
        } else if (key.is(Kind.JOB)) {
            stripJob(copy);
        }
    }

    /** The last two fields in the list are valid only together with one of the others. */
    private static void stripService(ObjectNode service, CanonicalJson source) {
        Json.remove(
                service,
                "/spec",
                "ipFamilies",
                "ipFamilyPolicy",
                "externalTrafficPolicy",
                "internalTrafficPolicy",
                "sessionAffinity",
                "sessionAffinityConfig",
                "healthCheckNodePort");
        boolean preserves = Ownership.annotation(service, PRESERVE).equals("nodeport");
        JsonNode onHub = source.tree().at("/spec/ports");
        JsonNode ports = service.at("/spec/ports");
        for (int index = 0; index < ports.size(); index++) {
            ObjectNode port = (ObjectNode) ports.path(index);
            port.remove("nodePort");
            if (preserves && onHub.path(index).has("nodePort")) {
                port.set("nodePort", onHub.path(index).path("nodePort"));
            }
        }
    }

    /** An edge would refuse {@code manualSelector} without the selector. */
    private static void stripJob(ObjectNode job) {
        Json.remove(job, "/spec", "selector", "manualSelector", "suspend");
        Json.remove(job, "/metadata/annotations", "batch.kubernetes.io/job-tracking");
        for (String labels : List.of("/metadata/labels", "/spec/template/metadata/labels")) {
            Json.remove(job, labels, "controller-uid", "batch.kubernetes.io/controller-uid");
        }
    }
}
