package dev.drover.itest.convergence.oracle;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.convergence.model.CopyId;
import dev.drover.itest.convergence.model.CopyMetadata;
import dev.drover.itest.convergence.model.ExpectedCopy;
import dev.drover.itest.convergence.model.JobResult;
import dev.drover.itest.convergence.model.TestKind;
import java.util.Optional;
import java.util.Set;

/**
 * Works out the status that the hub must show for one wanted copy, from what its edge holds.
 *
 * @param reasons the reasons that the copy's problem may have; none if the copy has no problem
 */
record ExpectedStatus(boolean isApplied, boolean isReady, Set<String> reasons) {
    static ExpectedStatus of(CopyId copyId, ExpectedCopy expected, JsonNode object, CopyMetadata ownership) {
        if (expected.isUnrenderable()) {
            return new ExpectedStatus(false, false, Set.of("RenderFailed"));
        }
        if (expected.goneJobResult().isPresent()) {
            return applied(expected.goneJobResult().get() == JobResult.COMPLETE);
        }
        boolean mayBeHeld = expected.isHeld() || expected.hasRolloutOrAfter();
        boolean isOurs = ownership.isOurs(copyId.ref(), object);
        boolean isBorrowed = copyId.kind() == TestKind.NAMESPACE && ownership.isUnmanaged(copyId.ref(), object);
        boolean isEarlierJob = copyId.kind() == TestKind.JOB
                && !object.isMissingNode()
                && !JobHistory.areOneRun(object, expected.hubObject().body());
        boolean isCurrent = isOurs
                && !isEarlierJob
                && (expected.isCreateOnly() || expected.comparedFieldsOf(object).equals(expected.comparedFields()));
        if (isCurrent || (isBorrowed && !(mayBeHeld && ownership.isReleased(object)))) {
            return applied(isReady(copyId.kind(), object));
        }
        if (ownership.isUnmanaged(copyId.ref(), object) && !ownership.isReleased(object)) {
            return new ExpectedStatus(false, false, mayBeHeld ? Set.of("Conflict", "Held") : Set.of("Conflict"));
        }
        boolean isVanishedJob = copyId.kind() == TestKind.JOB && object.isMissingNode();
        return new ExpectedStatus(false, false, isVanishedJob ? Set.of("NotReady", "Held") : Set.of("Held"));
    }

    private static ExpectedStatus applied(boolean isReady) {
        return new ExpectedStatus(true, isReady, isReady ? Set.of() : Set.of("NotReady"));
    }

    private static boolean isReady(TestKind kind, JsonNode copy) {
        return switch (kind) {
            case DEPLOYMENT -> !isBroken(copy) || copy.at("/spec/replicas").asInt() == 0;
            case GADGET -> !condition(copy, "Ready").equals("False");
            case CLAIM -> copy.at("/status/phase").asText().equals("Bound");
            case JOB -> JobResult.of(copy).equals(Optional.of(JobResult.COMPLETE));
            default -> true;
        };
    }

    static boolean isBroken(JsonNode deployment) {
        return deployment.at(TestKind.IMAGE).asText().endsWith(":broken");
    }

    /** Returns the status of a condition, or the empty string if there is no such condition. */
    static String condition(JsonNode object, String type) {
        return object.at("/status/conditions")
                .valueStream()
                .filter(each -> each.path("type").asText().equals(type))
                .map(each -> each.path("status").asText())
                .findFirst()
                .orElse("");
    }
}
