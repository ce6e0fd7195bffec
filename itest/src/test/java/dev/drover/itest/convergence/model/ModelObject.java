package dev.drover.itest.convergence.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.itest.support.ObjectRef;
import java.util.Optional;

/**
 * One version of a hub object.
 *
 * @param born the step that created it, which stands for its UID
 */
public record ModelObject(ObjectRef ref, int born, ObjectNode body) {
    public TestKind sort() {
        return TestKind.of(ref);
    }

    public JsonNode labels() {
        return body.at("/metadata/labels");
    }

    /** The rule that its annotation or its kind sets, whatever the policies say. */
    public Optional<ExpectedRemoval> removal() {
        String annotated = CopyMetadata.annotation(body, CopyMetadata.ON_REMOVAL);
        if (!annotated.isEmpty()) {
            return Optional.of(ExpectedRemoval.named(annotated));
        }
        return sort() == TestKind.CLAIM ? Optional.of(ExpectedRemoval.ORPHAN) : Optional.empty();
    }

    /** Whether its pod template names the other, which is in its Namespace. */
    boolean needs(ModelObject other) {
        String reference = other.sort() == TestKind.SECRET
                ? "secretRef"
                : other.sort() == TestKind.CONFIG_MAP ? "configMapRef" : "none";
        return body.at(TestKind.ENV_FROM + "/0")
                .path(reference)
                .path("name")
                .asText()
                .equals(other.ref().name());
    }
}
