package dev.drover.core.fields;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import io.fabric8.zjsonpatch.JsonPatch;
import java.util.Optional;

/** Applies an RFC 6902 JSON patch to a copy. An error names the operation and no value, which may be a Secret's. */
public final class JsonPatches {
    /** More than an API server stores. Each {@code copy} operation can double the size. */
    private static final int MAX_SIZE = 4 << 20;

    private JsonPatches() {}

    public static void apply(ObjectNode copy, JsonNode patch) {
        apply(copy, patch, () -> {});
    }

    /** Each operation takes time in proportion to the copy's size. {@code beforeEach} can throw to end the patch. */
    public static void apply(ObjectNode copy, JsonNode patch, Runnable beforeEach) {
        int number = 0;
        for (JsonNode operation : patch) {
            number++;
            beforeEach.run();
            String op = Json.text(operation, "op");
            Optional<String> error = perform(copy, op, operation);
            if (error.isPresent()) {
                String what = op + " " + Json.text(operation, "path");
                throw new DroverException("operation " + number + " of its patch, " + what + ", " + error.get());
            }
        }
    }

    private static Optional<String> perform(ObjectNode copy, String op, JsonNode operation) {
        try {
            // By default the library lets the removal of a missing field pass.
            String needed = Json.text(operation, op.equals("move") || op.equals("copy") ? "from" : "path");
            if (!op.equals("add") && copy.at(needed).isMissingNode()) {
                return Optional.of("finds nothing at " + needed);
            }
            ObjectNode patched = (ObjectNode) JsonPatch.apply(Json.array().add(operation), copy);
            copy.removeAll().setAll(patched);
            boolean isTooLarge = op.equals("copy") && Json.write(copy).length() > MAX_SIZE;
            return isTooLarge ? Optional.of("makes the copy larger than 4 MiB") : Optional.empty();
        } catch (RuntimeException refused) {
            return Optional.of(op.equals("test") ? "finds another value" : "finds no map or list with room for it");
        }
    }
}
