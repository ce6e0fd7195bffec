package dev.drover.preview;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import java.util.Set;

/**
 * Takes the values out of two versions of a Secret, and leaves only whether each differs. Labels and annotations are
 * masked too: tools copy the data there, and so can an override.
 */
final class SecretDiffMasker {
    private static final String MASK = "***";
    private static final Set<String> PUBLIC = Set.of("type", "immutable");

    private SecretDiffMasker() {}

    static void apply(ObjectNode before, ObjectNode after) {
        ObjectNode original = before.deepCopy();
        mask(before, after, " (before)", PUBLIC);
        mask(after, original, " (after)", PUBLIC);
    }

    private static void mask(ObjectNode own, JsonNode other, String side, Set<String> spared) {
        for (Map.Entry<String, JsonNode> field : own.properties()) {
            JsonNode counterpart = other.path(field.getKey());
            if (field.getValue() instanceof ObjectNode map) {
                mask(map, counterpart, side, Set.of());
            } else if (!spared.contains(field.getKey())) {
                boolean differs = !counterpart.isMissingNode() && !counterpart.equals(field.getValue());
                field.setValue(own.textNode(differs ? MASK + side : MASK));
            }
        }
    }
}
