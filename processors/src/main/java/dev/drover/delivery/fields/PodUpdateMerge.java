package dev.drover.delivery.fields;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Ownership;
import dev.drover.core.fields.PodSpecs;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Keeps the changes that an edge's admission made to a Pod at its creation, when Drover updates that Pod. Nearly all of
 * a Pod's spec is immutable, so the edge would refuse to set such a field back to its rendered value.
 */
final class PodUpdateMerge {
    private PodUpdateMerge() {}

    /** Whether the render differs from the one that created the Pod only in fields that an update may change. */
    static boolean isPossible(JsonNode render, JsonNode live) {
        String recorded = Ownership.annotation(live, Ownership.POD_SPEC);
        return recorded.isEmpty()
                ? contains(live.path("spec"), PodSpecs.fixedPart(render.path("spec")))
                : PodSpecs.hashes(render.path("spec")).containsAll(List.of(recorded.split(",")));
    }

    /** The live spec, with the mutable fields of the merged spec. */
    static ObjectNode spec(JsonNode merged, JsonNode live) {
        ObjectNode spec = live.deepCopy();
        PodSpecs.MUTABLE.forEach(field -> spec.set(field, merged.path(field)));
        spec.removeIf(JsonNode::isMissingNode);
        for (String list : PodSpecs.CONTAINERS) {
            for (JsonNode wanted : merged.path(list)) {
                spec.path(list)
                        .valueStream()
                        .filter(container -> container.path("name").equals(wanted.path("name")))
                        .forEach(container -> ((ObjectNode) container).set("image", wanted.path("image")));
            }
        }
        merged.path("tolerations").forEach(wanted -> tolerate(spec.withArrayProperty("tolerations"), wanted));
        return spec;
    }

    private static void tolerate(ArrayNode tolerations, JsonNode wanted) {
        if (tolerations.valueStream().anyMatch(wanted::equals)) {
            return;
        }
        JsonNode fixed = PodSpecs.fixedPartOfToleration(wanted);
        IntStream.range(0, tolerations.size())
                .filter(index ->
                        PodSpecs.fixedPartOfToleration(tolerations.path(index)).equals(fixed))
                .findFirst()
                .ifPresentOrElse(index -> tolerations.set(index, wanted), () -> tolerations.add(wanted));
    }

    private static boolean contains(JsonNode whole, JsonNode part) {
        if (part.isObject()) {
            return part.propertyStream().allMatch(field -> contains(whole.path(field.getKey()), field.getValue()));
        }
        return part.isArray()
                ? part.valueStream().allMatch(item -> whole.valueStream().anyMatch(each -> contains(each, item)))
                : part.equals(whole);
    }
}
