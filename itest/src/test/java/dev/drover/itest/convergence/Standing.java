package dev.drover.itest.convergence;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;
import java.util.Set;

/**
 * What the hub may truly say of one wanted copy, going by what its edge holds.
 *
 * @param reasons those of which its problem must have one; none if it has no problem
 */
record Standing(boolean isApplied, boolean isReady, Set<String> reasons) {
    static Standing of(Spot spot, Wish wish, JsonNode object, Marks marks) {
        if (wish.isUnrenderable()) {
            return new Standing(false, false, Set.of("RenderFailed"));
        }
        if (wish.goneJobResult().isPresent()) {
            return applied(wish.goneJobResult().get() == JobEnd.COMPLETE);
        }
        boolean mayBeHeld = wish.isHeld() || wish.isStaged();
        boolean isOurs = marks.isOurs(spot.ref(), object);
        boolean isBorrowed = spot.sort() == Sort.NAMESPACE && marks.isStranger(spot.ref(), object);
        boolean isEarlierJob = spot.sort() == Sort.JOB
                && !object.isMissingNode()
                && !Jobs.areOneRun(object, wish.item().body());
        boolean isCurrent = isOurs
                && !isEarlierJob
                && (wish.isCreateOnly() || wish.essenceOf(object).equals(wish.essence()));
        if (isCurrent || (isBorrowed && !(mayBeHeld && marks.isReleased(object)))) {
            return applied(isReady(spot.sort(), object));
        }
        if (marks.isStranger(spot.ref(), object) && !marks.isReleased(object)) {
            return new Standing(false, false, mayBeHeld ? Set.of("Conflict", "Held") : Set.of("Conflict"));
        }
        boolean isVanishedJob = spot.sort() == Sort.JOB && object.isMissingNode();
        return new Standing(false, false, isVanishedJob ? Set.of("NotReady", "Held") : Set.of("Held"));
    }

    private static Standing applied(boolean isReady) {
        return new Standing(true, isReady, isReady ? Set.of() : Set.of("NotReady"));
    }

    private static boolean isReady(Sort sort, JsonNode copy) {
        return switch (sort) {
            case DEPLOYMENT -> !isBroken(copy) || copy.at("/spec/replicas").asInt() == 0;
            case GADGET -> !condition(copy, "Ready").equals("False");
            case CLAIM -> copy.at("/status/phase").asText().equals("Bound");
            case JOB -> JobEnd.of(copy).equals(Optional.of(JobEnd.COMPLETE));
            default -> true;
        };
    }

    static boolean isBroken(JsonNode deployment) {
        return deployment.at(Sort.IMAGE).asText().endsWith(":broken");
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
