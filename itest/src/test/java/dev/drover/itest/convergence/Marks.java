package dev.drover.itest.convergence;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.Ref;

/** Reads an object's metadata, and the marks that docs/compatibility.md describes. */
record Marks(String hubId) {
    static final String HUB = "drover.dev/hub";
    static final String OBJECT = "drover.dev/object";
    static final String REMOVAL = "drover.dev/removal";
    static final String RELEASED_BY = "drover.dev/released-by";
    static final String ON_REMOVAL = "drover.dev/on-removal";

    /** The step that wrote a body. */
    static final String STEP = Sort.DOMAIN + "step";

    /** What an edge's admin adds to a copy. */
    static final String NOTE = "edge.example.org/note";

    Ref edgeLedger() {
        return Sort.CONFIG_MAP.ref("drover-system", "ledger-" + hubId);
    }

    Ref hubLedger() {
        return Sort.CONFIG_MAP.ref("drover-system", "hub-ledger-" + hubId);
    }

    boolean isOurs(Ref ref, JsonNode object) {
        return hasAnOwner(ref, object) && label(object, HUB).equals(hubId);
    }

    boolean isReleased(JsonNode object) {
        return label(object, RELEASED_BY).equals(hubId) && label(object, HUB).isEmpty();
    }

    /** Whether it is there and is not this hub's copy. */
    boolean isStranger(Ref ref, JsonNode object) {
        return !object.isMissingNode() && !isOurs(ref, object);
    }

    static boolean hasAnOwner(Ref ref, JsonNode object) {
        return !label(object, HUB).isEmpty() && annotation(object, OBJECT).equals(identity(ref));
    }

    static String identity(Ref ref) {
        int slash = ref.apiVersion().indexOf('/');
        String group = slash < 0 ? "" : "." + ref.apiVersion().substring(0, slash);
        return ref.kind() + group + "/" + ref.namespace() + "/" + ref.name();
    }

    static String label(JsonNode object, String key) {
        return object.at("/metadata/labels").path(key).asText();
    }

    static String annotation(JsonNode object, String key) {
        return object.at("/metadata/annotations").path(key).asText();
    }

    /** Empty for a missing object. */
    static String uid(JsonNode object) {
        return object.at("/metadata/uid").asText();
    }

    static String version(JsonNode object) {
        return object.at("/metadata/resourceVersion").asText();
    }

    static boolean isDeleting(JsonNode object) {
        return object.path("metadata").has("deletionTimestamp");
    }
}
