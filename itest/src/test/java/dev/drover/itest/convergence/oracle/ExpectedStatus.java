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
 * What the hub may truly say of one wanted copy, going by what its edge holds.
 *
 * @param reasons those of which its problem must have one; none if it has no problem
 */
record ExpectedStatus(boolean isApplied, boolean isReady, Set<String> reasons) {
    static ExpectedStatus of(CopyId spot, ExpectedCopy wish, JsonNode object, CopyMetadata marks) {
        if (wish.isUnrenderable()) {
            return new ExpectedStatus(false, false, Set.of("RenderFailed"));
        }
        if (wish.goneJobResult().isPresent()) {
            return applied(wish.goneJobResult().get() == JobResult.COMPLETE);
        }
        boolean mayBeHeld = wish.isHeld() || wish.isStaged();
        boolean isOurs = marks.isOurs(spot.ref(), object);
        boolean isBorrowed = spot.sort() == TestKind.NAMESPACE && marks.isStranger(spot.ref(), object);
        boolean isEarlierJob = spot.sort() == TestKind.JOB
                && !object.isMissingNode()
                && !JobHistory.areOneRun(object, wish.item().body());
        boolean isCurrent = isOurs
                && !isEarlierJob
                && (wish.isCreateOnly() || wish.essenceOf(object).equals(wish.essence()));
        if (isCurrent || (isBorrowed && !(mayBeHeld && marks.isReleased(object)))) {
            return applied(isReady(spot.sort(), object));
        }
        if (marks.isStranger(spot.ref(), object) && !marks.isReleased(object)) {
            return new ExpectedStatus(false, false, mayBeHeld ? Set.of("Conflict", "Held") : Set.of("Conflict"));
        }
        boolean isVanishedJob = spot.sort() == TestKind.JOB && object.isMissingNode();
        return new ExpectedStatus(false, false, isVanishedJob ? Set.of("NotReady", "Held") : Set.of("Held"));
    }

    private static ExpectedStatus applied(boolean isReady) {
        return new ExpectedStatus(true, isReady, isReady ? Set.of() : Set.of("NotReady"));
    }

    private static boolean isReady(TestKind sort, JsonNode copy) {
        return switch (sort) {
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

    /** Empty if there is no such condition. */
    static String condition(JsonNode object, String type) {
        return object.at("/status/conditions")
                .valueStream()
                .filter(each -> each.path("type").asText().equals(type))
                .map(each -> each.path("status").asText())
                .findFirst()
                .orElse("");
    }
}
