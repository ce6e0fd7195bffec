package dev.drover.monitor.rules;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.PartitionedKey;
import dev.drover.report.rules.Conditions;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Locale;

/** A Kubernetes Event to create on the hub. In a queue, each namespace's Events are a partition of their own. */
public record KubernetesEvent(String namespace, CanonicalJson json) implements PartitionedKey {
    /** Leaves room for the suffix in the 253 characters of a name. */
    private static final int MAX_PREFIX = 200;

    private static final int SUFFIX_BYTES = 8;

    @Override
    public String partition() {
        return namespace;
    }

    /** The API server takes the Events of a cluster-scoped object in no other namespace than {@code default}. */
    public static String namespaceFor(ObjectKey object) {
        return object.isNamespaced() ? object.namespace() : "default";
    }

    /** An Event on an object, without its metadata. */
    static ObjectNode body(HubObject object, boolean isWarning, String reason, String message, Instant now) {
        ObjectNode event = Json.object()
                .put("apiVersion", "v1")
                .put("kind", "Event")
                .put("type", isWarning ? "Warning" : "Normal")
                .put("reason", reason)
                .put("message", message)
                .put("count", 1)
                .put("firstTimestamp", Conditions.timestamp(now))
                .put("lastTimestamp", Conditions.timestamp(now))
                .put("reportingComponent", Ownership.MANAGER);
        event.putObject("source").put("component", Ownership.MANAGER);
        event.putObject("involvedObject")
                .put("apiVersion", object.apiVersion())
                .put("kind", object.key().kind().name())
                .put("namespace", object.key().namespace())
                .put("name", object.key().name())
                .put("uid", object.uid())
                .put("resourceVersion", object.resourceVersion());
        return event;
    }

    /** Names an Event after its object and a text that identifies it, so that sending it twice stores it once. */
    static KubernetesEvent named(ObjectKey object, ObjectNode event, String identity) {
        // The name of a Role may have capitals and colons, which a DNS subdomain may not.
        String name = object.name()
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^a-z0-9.]+", "-")
                .replaceAll("[.-]*\\.[.-]*", ".");
        String prefix = name.substring(0, Math.min(name.length(), MAX_PREFIX)).replaceAll("^[.-]+|[.-]+$", "");
        String suffix = HexFormat.of().formatHex(CanonicalJson.digest("SHA-256", identity), 0, SUFFIX_BYTES);
        event.withObjectProperty("metadata")
                .put("namespace", namespaceFor(object))
                .put("name", prefix.isEmpty() ? suffix : prefix + "." + suffix);
        return new KubernetesEvent(namespaceFor(object), CanonicalJson.of(event));
    }
}
