package dev.drover.itest.convergence;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.itest.Ref;
import java.util.Optional;

/**
 * One version of a hub object.
 *
 * @param born the step that created it, which stands for its UID
 */
record Item(Ref ref, int born, ObjectNode body) {
    Sort sort() {
        return Sort.of(ref);
    }

    JsonNode labels() {
        return body.at("/metadata/labels");
    }

    /** The rule that its annotation or its kind sets, whatever the policies say. */
    Optional<Removal> removal() {
        String annotated = Marks.annotation(body, Marks.ON_REMOVAL);
        if (!annotated.isEmpty()) {
            return Optional.of(Removal.named(annotated));
        }
        return sort() == Sort.CLAIM ? Optional.of(Removal.ORPHAN) : Optional.empty();
    }

    /** Whether its pod template names the other, which is in its Namespace. */
    boolean needs(Item other) {
        String reference =
                other.sort() == Sort.SECRET ? "secretRef" : other.sort() == Sort.CONFIG_MAP ? "configMapRef" : "none";
        return body.at(Sort.ENV_FROM + "/0")
                .path(reference)
                .path("name")
                .asText()
                .equals(other.ref().name());
    }
}
