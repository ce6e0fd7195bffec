package dev.drover.monitor.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.MessageText;
import dev.drover.core.fields.PodSpecs;
import java.util.List;
import java.util.stream.Stream;

/**
 * Finds the container images in an object of any kind: those of each pod template in its spec, and {@code spec.image},
 * which many operators' kinds have. It reads only the spec, which neither a Secret nor a ConfigMap has.
 */
public final class ContainerImages {
    private static final int MAX_IMAGES = 32;
    private static final int MAX_LENGTH = 512;

    private ContainerImages() {}

    /** Tells without parsing. False means that the object has no image. */
    public static boolean mayBeIn(CanonicalJson object) {
        return object.text().contains("\"image\":") && object.text().contains("\"spec\":");
    }

    public static List<String> of(CanonicalJson object) {
        if (!mayBeIn(object)) {
            return List.of();
        }

        JsonNode spec = object.tree().path("spec");
        Stream<JsonNode> containers = PodSpecs.CONTAINERS.stream()
                .flatMap(field -> spec.findValues(field).stream())
                .filter(JsonNode::isArray)
                .flatMap(JsonNode::valueStream);
        return Stream.concat(Stream.of(spec), containers)
                .map(holder -> holder.path("image"))
                .filter(image -> image.isTextual() && !image.asText().isBlank())
                .map(image -> MessageText.oneLine(image.asText(), MAX_LENGTH))
                .distinct()
                .limit(MAX_IMAGES)
                .toList();
    }
}
