package dev.drover.itest.convergence.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.itest.support.ObjectRef;
import java.util.Optional;

/**
 * Models one version of a hub object.
 *
 * @param createdAtStep the step that created it, which stands for its UID
 */
public record ModelObject(ObjectRef ref, int createdAtStep, ObjectNode body) {
    public TestKind kind() {
        return TestKind.of(ref);
    }

    public JsonNode labels() {
        return body.at("/metadata/labels");
    }

    /** Returns the removal rule that the object's annotation or kind sets, whatever the policies say. */
    public Optional<ExpectedRemoval> removal() {
        String annotated = CopyMetadata.annotation(body, CopyMetadata.ON_REMOVAL);
        if (!annotated.isEmpty()) {
            return Optional.of(ExpectedRemoval.named(annotated));
        }
        return kind() == TestKind.CLAIM ? Optional.of(ExpectedRemoval.ORPHAN) : Optional.empty();
    }

    /** Whether this workload's pod template refers to another object of its Namespace. */
    boolean needs(ModelObject other) {
        String reference = other.kind() == TestKind.SECRET
                ? "secretRef"
                : other.kind() == TestKind.CONFIG_MAP ? "configMapRef" : "none";
        return body.at(TestKind.ENV_FROM + "/0")
                .path(reference)
                .path("name")
                .asText()
                .equals(other.ref().name());
    }
}
