package dev.drover.core.fields;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import java.util.List;
import java.util.stream.Stream;

/** Separates the mutable fields of a Pod's spec from the immutable ones, to tell whether a Pod can be updated. */
public final class PodSpecs {
    /** The lists of containers whose images may change. */
    public static final List<String> CONTAINERS = List.of("containers", "initContainers");

    /** The fields that may change, besides images and tolerations. */
    public static final List<String> MUTABLE = List.of("activeDeadlineSeconds", "schedulingGates");

    private static final int HASH_LENGTH = 12;

    private PodSpecs() {}

    /** The spec without what may change, and without its tolerations. */
    public static ObjectNode fixedPart(JsonNode spec) {
        ObjectNode fixed = spec instanceof ObjectNode fields ? fields.deepCopy() : Json.object();
        fixed.remove(MUTABLE).remove("tolerations");
        CONTAINERS.forEach(list -> fixed.path(list).forEach(container -> Json.remove(container, "", "image")));
        return fixed;
    }

    /** A toleration without its time limit, which may change. Tolerations may be added, and never removed. */
    public static JsonNode fixedPartOfToleration(JsonNode toleration) {
        JsonNode fixed = toleration.deepCopy();
        Json.remove(fixed, "", "tolerationSeconds");
        return fixed;
    }

    /** One hash for each immutable part. A Pod can be updated to any spec whose hashes include the Pod's own. */
    public static List<String> hashes(JsonNode spec) {
        Stream<JsonNode> tolerations = spec.path("tolerations").valueStream();
        return Stream.concat(Stream.of(fixedPart(spec)), tolerations.map(PodSpecs::fixedPartOfToleration))
                .map(part -> CanonicalJson.of(part).hash().substring(0, HASH_LENGTH))
                .toList();
    }
}
