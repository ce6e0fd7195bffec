package dev.drover.core;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Optional;

/**
 * Drover's limits on the size and depth of one Kubernetes object. An object over a limit is read without the offending
 * part, and gets a marker in its metadata. No server can store that marker, since metadata has a fixed schema.
 */
public final class ObjectLimits {
    /** Levels of maps and lists, with the object itself. This bounds the stack of code that walks an object. */
    public static final int MAX_DEPTH = 500;

    /** Characters of JSON. An API server takes requests of 3 MiB by default. */
    public static final int MAX_SIZE = 16 << 20;

    /** Characters of one number. */
    public static final int MAX_NUMBER_LENGTH = 1000;

    public static final String TOO_DEEP = "is nested more than " + MAX_DEPTH + " levels deep, which is Drover's limit";
    public static final String TOO_LARGE = "is larger than 16 MiB, which is Drover's limit";
    public static final String NUMBER_TOO_LONG = "has a number of more than 1,000 digits, which is Drover's limit";

    /** The parts that are checked separately, so that a large status cannot keep the rest from being delivered. */
    public enum Part {
        /** Everything but the status. */
        CONTENT("drover.dev/over-limit"),
        STATUS("drover.dev/status-over-limit");

        private final String field;

        Part(String field) {
            this.field = field;
        }

        /** The limit that this part of the object exceeds, as the rest of a sentence: "is nested more than…". */
        public Optional<String> excessIn(JsonNode object) {
            return Optional.ofNullable(object.path("metadata").path(field).textValue());
        }

        public void markExcess(ObjectNode object, String excess) {
            object.withObjectProperty("metadata").put(field, excess);
        }

        void clear(ObjectNode object) {
            Json.remove(object, "/metadata", field);
        }
    }

    private ObjectLimits() {}

    public static boolean isTooDeep(JsonNode object) {
        return isDeeperThan(object, MAX_DEPTH);
    }

    private static boolean isDeeperThan(JsonNode value, int levels) {
        if (levels == 0) {
            return value.isContainerNode();
        }
        for (JsonNode inner : value) {
            if (isDeeperThan(inner, levels - 1)) {
                return true;
            }
        }
        return false;
    }
}
