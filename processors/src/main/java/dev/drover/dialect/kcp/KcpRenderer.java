package dev.drover.dialect.kcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.fields.JsonPatches;
import java.util.Optional;

/** Renders a copy as kcp's syncer did: labels it with its SyncTarget, and applies that target's spec-diff. */
final class KcpRenderer {
    /** Bounds the cost of a spec-diff, since each operation copies the whole spec. */
    static final int MAX_OPERATIONS = 1000;

    private KcpRenderer() {}

    static CanonicalJson change(SyncTargetNaming target, ObjectKey source) {
        ObjectNode change = Json.object().put("key", target.key());
        if (target.isIsolated() && source.is(Kind.NAMESPACE)) {
            change.put("locator", target.locator(source.name()));
        }
        return CanonicalJson.of(change);
    }

    static void apply(ObjectNode copy, CanonicalJson source, JsonNode change) {
        String key = change.path("key").asText();
        copy.withObject("/metadata/labels").put(KcpLabels.ON_TARGET, key);
        if (change.has("locator")) {
            copy.withObject("/metadata/annotations").set(KcpLabels.LOCATOR, change.path("locator"));
        }
        String annotation = KcpLabels.SPEC_DIFF + key;
        String diff = source.text().contains(annotation) ? Ownership.annotation(source.tree(), annotation) : "";
        if (!diff.isBlank() && copy.path("spec") instanceof ObjectNode spec) {
            try {
                JsonPatches.apply(spec, parseSpecDiff(diff));
            } catch (DroverException failure) {
                throw new DroverException("the annotation " + annotation + " fails: " + failure.getMessage());
            }
        }
    }

    /** Validates the operations. No CRD schema checks an annotation, as one does a Propagation's patch. */
    private static JsonNode parseSpecDiff(String diff) {
        JsonNode operations = Json.tryParse(diff);
        if (!operations.isArray()) {
            throw new DroverException("it is not a JSON list of RFC 6902 operations");
        }
        if (operations.size() > MAX_OPERATIONS) {
            throw new DroverException("it has more than " + MAX_OPERATIONS + " operations");
        }
        for (int index = 0; index < operations.size(); index++) {
            Optional<String> missing = missingField(operations.path(index));
            if (missing.isPresent()) {
                throw new DroverException("operation " + (index + 1) + " of its patch needs " + missing.get());
            }
        }
        return operations;
    }

    private static Optional<String> missingField(JsonNode operation) {
        Optional<String> missing =
                switch (operation.path("op").asText()) {
                    case "remove" -> Optional.empty();
                    case "add", "replace", "test" -> operation.has("value") ? Optional.empty() : Optional.of("a value");
                    case "move", "copy" -> missingPointer(operation, "from");
                    default -> Optional.of("an op: add, remove, replace, move, copy or test");
                };
        return missing.or(() -> missingPointer(operation, "path"));
    }

    private static Optional<String> missingPointer(JsonNode operation, String field) {
        String pointer = operation.path(field).textValue();
        boolean isValid = pointer != null && (pointer.isEmpty() || pointer.startsWith("/"));
        return isValid ? Optional.empty() : Optional.of("a " + field + " within spec, such as /replicas");
    }
}
