package dev.drover.benchmark.simulator;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.benchmark.workload.BenchWorkload;
import dev.drover.benchmark.workload.JsonBytes;
import io.vertx.core.buffer.Buffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One version of an object on a simulated edge, kept as bytes beside the few fields that selectors and waits read.
 *
 * @param rev the annotation that the benchmark's edits change
 * @param rest the JSON of all but its type and metadata
 */
public record StoredObject(
        RequestPath address, long version, Map<String, String> labels, String rev, byte[] metadata, byte[] rest) {
    public static final String PARTIAL = "PartialObjectMetadata";

    /** Serializes an object. The caller must not use the tree afterwards. */
    static StoredObject of(RequestPath address, long version, ObjectNode object) {
        ObjectNode metadata = ((ObjectNode) object.remove("metadata")).put("resourceVersion", Long.toString(version));
        object.remove(List.of("kind", "apiVersion"));
        Map<String, String> labels = new HashMap<>();
        metadata.path("labels").forEachEntry((key, value) -> labels.put(key, value.asText()));
        String rev = metadata.path("annotations").path(BenchWorkload.REV).asText();
        return new StoredObject(
                address, version, Map.copyOf(labels), rev, JsonBytes.bytes(metadata), JsonBytes.bytes(object));
    }

    ObjectNode tree() {
        return JsonBytes.parse(json(false).getBytes());
    }

    Buffer json(boolean isPartial) {
        return appendTo(Buffer.buffer(size()), isPartial);
    }

    /** Returns a buffer size that has room for the object and a watch event around it. */
    int size() {
        return metadata.length + rest.length + 128;
    }

    Buffer appendTo(Buffer out, boolean isPartial) {
        out.appendString(opening(address.type(), isPartial, "")).appendBytes(metadata);
        return isPartial || rest.length == 2
                ? out.appendByte((byte) '}')
                : out.appendByte((byte) ',').appendBytes(rest, 1, rest.length - 1);
    }

    /** Returns an object's JSON up to the value of its metadata. */
    static String opening(SimulatedResource type, boolean isPartial, String kindSuffix) {
        return "{\"kind\":\"" + (isPartial ? PARTIAL : type.kind()) + kindSuffix + "\",\"apiVersion\":\""
                + (isPartial ? "meta.k8s.io/v1" : type.apiVersion()) + "\",\"metadata\":";
    }
}
