package dev.drover.benchmark.simulator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.benchmark.workload.JsonBytes;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Writes {@code managedFields} as a real server does, for the fields that ConfigMaps and Deployments commonly have. */
final class ManagedFieldsWriter {
    private static final Set<String> UNMANAGED_METADATA =
            Set.of("name", "namespace", "uid", "resourceVersion", "generation", "creationTimestamp", "managedFields");
    private static final Set<String> ATOMIC_MAPS = Set.of("selector", "nodeSelector", "fieldRef");
    private static final Map<String, String> LIST_KEYS = Map.of(
            "containers", "name",
            "initContainers", "name",
            "env", "name",
            "volumes", "name",
            "volumeMounts", "mountPath",
            "ports", "containerPort",
            "conditions", "type");

    private ManagedFieldsWriter() {}

    /** Returns the field set of a request's body. */
    static ObjectNode of(ObjectNode object) {
        ObjectNode set = fields(object);
        set.remove(List.of("f:apiVersion", "f:kind"));
        ObjectNode metadata = set.withObjectProperty("f:metadata");
        UNMANAGED_METADATA.forEach(name -> metadata.remove("f:" + name));
        if (metadata.isEmpty()) {
            set.remove("f:metadata");
        }
        return set;
    }

    private static ObjectNode fields(JsonNode map) {
        ObjectNode set = JsonBytes.object();
        map.forEachEntry((name, value) -> set.set("f:" + name, field(name, value)));
        return set;
    }

    private static ObjectNode field(String name, JsonNode value) {
        if (value.isObject() && !ATOMIC_MAPS.contains(name)) {
            return fields(value);
        }
        ObjectNode set = JsonBytes.object();
        if (value.isArray() && LIST_KEYS.containsKey(name)) {
            for (JsonNode item : value) {
                ObjectNode member = set.putObject(step(name, item));
                member.putObject(".");
                member.setAll(fields(item));
            }
        }
        return set;
    }

    private static String step(String list, JsonNode item) {
        String key = LIST_KEYS.get(list);
        String protocol = list.equals("ports")
                ? ",\"protocol\":\"" + item.path("protocol").asText("TCP") + "\""
                : "";
        return "k:{\"" + key + "\":" + item.path(key) + protocol + "}";
    }

    /** Puts in a manager's entry, or replaces its fields. Returns the entry, whose time is the caller's to set. */
    static ObjectNode setEntry(ObjectNode object, String manager, String operation, ObjectNode fields) {
        ArrayNode entries = object.withObjectProperty("metadata").withArrayProperty("managedFields");
        for (JsonNode entry : entries) {
            if (entry.path("manager").asText().equals(manager)
                    && entry.path("operation").asText().equals(operation)) {
                return ((ObjectNode) entry).set("fieldsV1", fields);
            }
        }
        return entries.addObject()
                .put("manager", manager)
                .put("operation", operation)
                .put("apiVersion", object.path("apiVersion").asText())
                .put("fieldsType", "FieldsV1")
                .set("fieldsV1", fields);
    }

    static String now() {
        return Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
