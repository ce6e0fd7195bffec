package dev.drover.itest.convergence.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.support.ObjectRef;

/** Reads an object's metadata, and the ownership labels that docs/reference/compatibility.md describes. */
public record CopyMetadata(String hubId) {
    public static final String HUB = "drover.dev/hub";
    public static final String OBJECT = "drover.dev/object";
    public static final String REMOVAL = "drover.dev/removal";
    public static final String RELEASED_BY = "drover.dev/released-by";
    public static final String ON_REMOVAL = "drover.dev/on-removal";

    /** The annotation that tells which step wrote a body. */
    public static final String STEP = TestKind.DOMAIN + "step";

    /** The annotation that an edge's admin adds to a copy. */
    public static final String NOTE = "edge.example.org/note";

    public ObjectRef edgeLedger() {
        return TestKind.CONFIG_MAP.ref("drover-system", "ledger-" + hubId);
    }

    public ObjectRef hubLedger() {
        return TestKind.CONFIG_MAP.ref("drover-system", "hub-ledger-" + hubId);
    }

    public boolean isOurs(ObjectRef ref, JsonNode object) {
        return hasAnOwner(ref, object) && label(object, HUB).equals(hubId);
    }

    public boolean isReleased(JsonNode object) {
        return label(object, RELEASED_BY).equals(hubId) && label(object, HUB).isEmpty();
    }

    /** Whether the object exists and is not a copy of this hub's. */
    public boolean isUnmanaged(ObjectRef ref, JsonNode object) {
        return !object.isMissingNode() && !isOurs(ref, object);
    }

    public static boolean hasAnOwner(ObjectRef ref, JsonNode object) {
        return !label(object, HUB).isEmpty() && annotation(object, OBJECT).equals(identity(ref));
    }

    public static String identity(ObjectRef ref) {
        int slash = ref.apiVersion().indexOf('/');
        String group = slash < 0 ? "" : "." + ref.apiVersion().substring(0, slash);
        return ref.kind() + group + "/" + ref.namespace() + "/" + ref.name();
    }

    public static String label(JsonNode object, String key) {
        return object.at("/metadata/labels").path(key).asText();
    }

    public static String annotation(JsonNode object, String key) {
        return object.at("/metadata/annotations").path(key).asText();
    }

    /** Returns the step that wrote the object's body, or 0 if the test has written no such body on the hub. */
    public static int step(JsonNode object) {
        String step = annotation(object, STEP);
        return step.isEmpty() ? 0 : Integer.parseInt(step.substring(1));
    }

    /** Returns the empty string for a missing object. */
    public static String uid(JsonNode object) {
        return object.at("/metadata/uid").asText();
    }

    public static String version(JsonNode object) {
        return object.at("/metadata/resourceVersion").asText();
    }

    public static boolean isDeleting(JsonNode object) {
        return object.path("metadata").has("deletionTimestamp");
    }
}
