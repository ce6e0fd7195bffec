package dev.drover.preview;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import java.util.Set;

/**
 * Masks the values in two versions of a Secret, so that a diff shows only whether each differs. Labels and annotations
 * are masked too: tools copy the data there, and so can an override.
 */
final class SecretDiffMasker {
    private static final String MASK = "***";
    private static final Set<String> UNMASKED_FIELDS = Set.of("type", "immutable");

    private SecretDiffMasker() {}

    static void apply(ObjectNode before, ObjectNode after) {
        ObjectNode original = before.deepCopy();
        mask(before, after, " (before)", UNMASKED_FIELDS);
        mask(after, original, " (after)", UNMASKED_FIELDS);
    }

    private static void mask(ObjectNode own, JsonNode other, String side, Set<String> unmasked) {
        for (Map.Entry<String, JsonNode> field : own.properties()) {
            JsonNode counterpart = other.path(field.getKey());
            if (field.getValue() instanceof ObjectNode map) {
                mask(map, counterpart, side, Set.of());
            } else if (!unmasked.contains(field.getKey())) {
                boolean differs = !counterpart.isMissingNode() && !counterpart.equals(field.getValue());
                field.setValue(own.textNode(differs ? MASK + side : MASK));
            }
        }
    }
}
