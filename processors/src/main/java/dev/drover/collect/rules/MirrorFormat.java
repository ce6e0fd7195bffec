package dev.drover.collect.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * Builds and recognises one hub id's mirrors and their Namespaces. A mirror takes nothing but the data from its
 * original: an edge's labels, annotations, owners, finalizers and Secret type could make controllers on the hub act.
 */
public record MirrorFormat(String hubId) {
    /** Label: the id of the hub that owns the mirror or the Namespace. */
    public static final String COLLECTED_BY = "drover.dev/collected-by";

    /** Label: the size of the mirror's data. The hub's cache keeps labels, and no data of objects that stay there. */
    public static final String BYTES = "drover.dev/bytes";

    /** The JSON pointers of all that Drover keeps true in a mirror. */
    static final List<String> MANAGED_PARTS = List.of("/data", "/binaryData", "/metadata/labels/drover.dev~1bytes");

    static final String OPAQUE = "Opaque";

    private static final List<String> DATA_FIELDS = List.of("data", "binaryData");

    public ObjectNode mirror(MirrorKey key, JsonNode original) {
        ObjectNode mirror = marked(key.mirror());
        boolean isSecret = key.original().is(Kind.SECRET);
        for (String field : isSecret ? List.of("data") : DATA_FIELDS) {
            original.path(field)
                    .forEachEntry((name, value) -> mirror.withObjectProperty(field)
                            .put(name, value.asText(""))); // An API server writes an empty binary value as null.
        }
        if (isSecret) {
            mirror.put("type", OPAQUE);
        }
        mirror.withObject("/metadata/labels").put(BYTES, Long.toString(sizeOf(mirror)));
        return mirror;
    }

    public ObjectNode namespace(String edge) {
        return marked(MirrorKey.namespaceOf(edge));
    }

    private ObjectNode marked(ObjectKey key) {
        ObjectNode object =
                Json.object().put("apiVersion", "v1").put("kind", key.kind().name());
        ObjectNode metadata = object.putObject("metadata").put("name", key.name());
        if (key.isNamespaced()) {
            metadata.put("namespace", key.namespace());
        }
        metadata.putObject("labels").put(COLLECTED_BY, hubId);
        metadata.putObject("annotations").put(Ownership.OBJECT, key.id());
        return object;
    }

    /** Whether an object has this hub's label. That can be told without its content, but is only half of the proof. */
    public boolean isLabelled(HubObject object) {
        return hubId.equals(object.labels().get(COLLECTED_BY));
    }

    /** A user's duplicate of a mirror has the label too, but its annotation names another object. */
    public boolean owns(HubObject object) {
        return isLabelled(object)
                && object.annotation(Ownership.OBJECT).equals(object.key().id());
    }

    /** The size that a mirror's label states, or zero. */
    public static long labelledSize(HubObject mirror) {
        String size = mirror.labels().getOrDefault(BYTES, "");
        return size.matches("[0-9]{1,9}") ? Long.parseLong(size) : 0;
    }

    /** The bytes of an object's keys and values, with base64 decoded. */
    public static long sizeOf(JsonNode object) {
        long size = 0;
        for (String field : DATA_FIELDS) {
            boolean isText = field.equals("data") && Kind.of(object).equals(Kind.CONFIG_MAP);
            for (var entry : object.path(field).properties()) {
                String value = entry.getValue().asText("");
                size += entry.getKey().length()
                        + (isText ? value.getBytes(StandardCharsets.UTF_8).length : decodedLength(value));
            }
        }
        return size;
    }

    private static long decodedLength(String base64) {
        int padding = base64.endsWith("==") ? 2 : base64.endsWith("=") ? 1 : 0;
        return Math.max(0, base64.length() / 4 * 3 - padding);
    }
}
