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
        StatusManagers statusManagers) {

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
                managers);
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
