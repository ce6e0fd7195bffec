package dev.drover.render.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import dev.drover.core.ObjectLimits;
import dev.drover.core.Ownership;
import java.util.List;

/** Turns a hub object into a copy, by removing the fields that the hub's own API server and controllers set. */
public final class ObjectSanitizer {
    private static final List<String> HUB_ANNOTATIONS =
            List.of(Ownership.LAST_APPLIED, "deployment.kubernetes.io/revision");
    private static final String BOUND_BY_CONTROLLER = "pv.kubernetes.io/bound-by-controller";
    private static final String[] JOB_LABELS = {
        "controller-uid", "batch.kubernetes.io/controller-uid", "job-name", "batch.kubernetes.io/job-name"
    };

    private ObjectSanitizer() {}

    /** The copy of an object, under the identity that it has on the edge. Fails if the object exceeds a limit. */
    public static ObjectNode sanitize(CanonicalJson content, ObjectKey identity) {
        ObjectNode copy = content.tree();
        ObjectLimits.Part.CONTENT.excessIn(copy).ifPresent(excess -> {
            throw new DroverException("the object " + excess);
        });
        DefaultClasses.remove(copy);
        switch (identity.kind().toString()) {
            case "Namespace" -> {
                Json.remove(copy, "/metadata/labels", "kubernetes.io/metadata.name");
                copy.remove("spec");
            }
            case "Service" -> cleanService(copy);
            case "Pod" -> PodSanitizer.sanitize(copy);
            case "Job.batch" -> cleanJob(copy);
            case "PersistentVolumeClaim" -> cleanClaim(copy);
            case "PersistentVolume" -> cleanVolume(copy);
            case "CertificateSigningRequest.certificates.k8s.io" -> // A server writes in who made the request.
                Json.remove(copy, "/spec", "username", "uid", "groups", "extra");
            case "ClusterRole.rbac.authorization.k8s.io" -> {
                if (copy.hasNonNull("aggregationRule")) {
                    copy.remove("rules");
                }
            }
            default -> {}
        }
        ObjectNode metadata = copy.withObjectProperty("metadata");
        metadata.put("name", identity.name());
        if (identity.isNamespaced()) {
            metadata.put("namespace", identity.namespace());
        }
        trim(copy);
        return copy;
    }

    /** Removes the status, the metadata that a server sets, and Drover's own labels and annotations. */
    static void trim(ObjectNode copy) {
        copy.remove("status");
        ObjectNode metadata = copy.withObjectProperty("metadata");
        metadata.retain("name", "generateName", "namespace", "labels", "annotations");
        if (metadata.path("labels") instanceof ObjectNode labels) {
            labels.remove(Ownership.LABELS);
        }
        if (metadata.path("annotations") instanceof ObjectNode annotations) {
            annotations.remove(Ownership.ANNOTATIONS).remove(HUB_ANNOTATIONS);
        }
        metadata.removeIf(Json::isEmpty);
    }

    /** Removes the addresses and ports that the hub allocated to a Service, so that each edge allocates its own. */
    private static void cleanService(ObjectNode service) {
        ObjectNode spec = service.withObjectProperty("spec");
        FieldAuthorship author = new FieldAuthorship(service);
        boolean isHeadless = spec.path("clusterIP").asText().equals("None");
        if (isHeadless || !author.isWritten("clusterIPs")) {
            spec.remove("clusterIPs");
        }
        if (!isHeadless && !author.isWritten("clusterIP") && !author.isWritten("clusterIPs")) {
            spec.remove("clusterIP");
        }
        for (String field : List.of("healthCheckNodePort", "ipFamilies", "ipFamilyPolicy")) {
            if (!author.isWritten(field)) {
                spec.remove(field);
            }
        }
        // A server's watch shows this field of such a Service, and its listing does not.
        if (spec.path("type").asText().equals("ExternalName")) {
            spec.remove("internalTrafficPolicy");
        }
        for (JsonNode port : spec.path("ports")) {
            if (!author.isWritten("ports", port.<ObjectNode>deepCopy().retain("port", "protocol"), "nodePort")) {
                Json.remove(port, "", "nodePort");
            }
        }
    }

    private static void cleanJob(ObjectNode job) {
        if (!job.at("/spec/manualSelector").asBoolean()) {
            Json.remove(job, "/spec", "selector");
            Json.remove(job, "/spec/template/metadata/labels", JOB_LABELS);
            Json.remove(job, "/metadata/labels", JOB_LABELS);
        }
    }

    /** Keeps a volume name that the user wrote. One that the hub's controller wrote is a binding on the hub. */
    private static void cleanClaim(ObjectNode claim) {
        if (!Ownership.annotation(claim, BOUND_BY_CONTROLLER).isEmpty()) {
            Json.remove(claim, "/spec", "volumeName");
        }
        Json.remove(
                claim,
                "/metadata/annotations",
                "pv.kubernetes.io/bind-completed",
                BOUND_BY_CONTROLLER,
                "volume.kubernetes.io/selected-node",
                "volume.kubernetes.io/storage-provisioner",
                "volume.beta.kubernetes.io/storage-provisioner");
    }

    private static void cleanVolume(ObjectNode volume) {
        if (!Ownership.annotation(volume, BOUND_BY_CONTROLLER).isEmpty()) {
            Json.remove(volume, "/spec", "claimRef");
        }
        Json.remove(volume, "/spec/claimRef", "uid", "resourceVersion");
        Json.remove(volume, "/metadata/annotations", BOUND_BY_CONTROLLER);
    }
}
