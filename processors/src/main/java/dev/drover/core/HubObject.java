package dev.drover.core;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * An immutable, cached Kubernetes object of the hub, with its content and its status held apart.
 *
 * @param content the object without its status, and without the metadata that a status write changes
 * @param revision the hash of the content, which stays the same when only the status changes
 * @param hasContent false for the result of {@link #withoutContent}, from which no copy may be made
 */
public record HubObject(
        ObjectKey key,
        String apiVersion,
        String uid,
        String resourceVersion,
        long generation,
        Map<String, String> labels,
        boolean isDeleting,
        CanonicalJson content,
        String revision,
        CanonicalJson status,
        StatusManagers statusManagers,
        boolean hasContent) {

    /** The metadata that selects an object or tells what becomes of its copies, apart from annotations. */
    private static final List<String> KEPT_METADATA = List.of(
            "name",
            "namespace",
            "uid",
            "labels",
            "creationTimestamp",
            "deletionTimestamp",
            "finalizers",
            "ownerReferences");

    /** Any other annotation may be large, or repeat a Secret's values. */
    private static final List<String> KEPT_ANNOTATIONS = List.of(
            Ownership.ON_REMOVAL,
            Ownership.HELM_RELEASE_NAME,
            Ownership.HELM_RELEASE_NAMESPACE,
            "helm.sh/hook",
            "helm.sh/resource-policy",
            "argocd.argoproj.io/hook",
            "apf.kubernetes.io/autoupdate-spec");

    /** Modifies the given tree, which the caller must not use afterwards. */
    public static HubObject of(ObjectNode object) {
        ObjectNode metadata = object.withObjectProperty("metadata");
        String resourceVersion = metadata.path("resourceVersion").asText();
        long generation = metadata.path("generation").asLong();
        CanonicalJson status = CanonicalJson.of(object.path("status"));
        StatusManagers managers = StatusManagers.of(metadata.path("managedFields"));
        object.remove("status");
        ObjectLimits.Part.STATUS.clear(object);
        metadata.remove(List.of("resourceVersion", "generation"));
        metadata.withArrayProperty("managedFields").removeIf(HubObject::isFromDroverOrStatus);
        CanonicalJson content = CanonicalJson.of(object);
        return new HubObject(
                ObjectKey.of(object),
                object.path("apiVersion").asText(),
                metadata.path("uid").asText(),
                resourceVersion,
                generation,
                Json.stringMap(metadata.path("labels")),
                metadata.has("deletionTimestamp"),
                content,
                content.hash(),
                status,
                managers,
                true);
    }

    /**
     * The object with only what it takes to tell whether a policy selects it, under the same revision. A status stays
     * if Drover wrote it, and so may have to clear it, or if it tells that a Job has run.
     */
    public HubObject withoutContent() {
        ObjectNode whole = content.tree();
        ObjectNode kept = pick(whole, List.of("apiVersion", "kind"));
        JsonNode metadata = whole.path("metadata");
        ObjectNode keptMetadata = pick(metadata, KEPT_METADATA);
        keptMetadata.set("annotations", pick(metadata.path("annotations"), KEPT_ANNOTATIONS));
        metadata.path("managedFields")
                .forEach(
                        entry -> keptMetadata.withArrayProperty("managedFields").add(pick(entry, List.of("manager"))));
        kept.set("metadata", keptMetadata);
        if (key.is(Kind.SECRET)) {
            kept.setAll(pick(whole, List.of("type")));
        }
        boolean keepsStatus = statusManagers.hasDrover() || key.is(Kind.JOB);
        if (keepsStatus) {
            kept.set("spec", pick(whole.path("spec"), List.of("replicas", "updateStrategy")));
        }
        return new HubObject(
                key,
                apiVersion,
                uid,
                resourceVersion,
                generation,
                labels,
                isDeleting,
                CanonicalJson.of(kept),
                revision,
                keepsStatus ? status : CanonicalJson.EMPTY,
                statusManagers,
                false);
    }

    private static ObjectNode pick(JsonNode from, List<String> fields) {
        ObjectNode picked = Json.object();
        fields.stream().filter(from::has).forEach(field -> picked.set(field, from.get(field)));
        return picked;
    }

    /** Parses the content, and returns the part at a JSON pointer. */
    public JsonNode at(String pointer) {
        return content.tree().at(pointer);
    }

    /** Parses the content, and returns when the hub's API server created the object. */
    public Instant created() {
        String time = at("/metadata/creationTimestamp").asText("");
        return time.isEmpty() ? Instant.EPOCH : Instant.parse(time);
    }

    /** Parses the content, and returns an annotation; the empty string if the object lacks it. */
    public String annotation(String name) {
        return Ownership.annotation(content.tree(), name);
    }

    private static boolean isFromDroverOrStatus(JsonNode entry) {
        return Json.text(entry, "manager").equals(Ownership.MANAGER)
                || Json.text(entry, "subresource").equals("status");
    }
}
