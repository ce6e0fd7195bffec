package dev.drover.status;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.model.HubObject;
import dev.drover.model.Report;
import java.util.List;

/**
 * Decides whether a status is written before every edge has been heard from, as after a start. It is, when an edge that
 * has answered is not ready and the stored status does not say so. Otherwise it waits, so a restart writes nothing.
 */
public final class EarlyStatus {
    private EarlyStatus() {}

    public static boolean isDue(HubObject policy, PolicyTally tally) {
        if (!tally.hasObstacle()) {
            return false;
        }
        JsonNode stored = policy.status().tree();
        boolean claimsReady =
                PolicyStatus.readiness(stored).filter(Conditions::isTrue).isPresent();
        boolean lacksProblem = stored.path("problems").size() < Findings.LIMIT
                && tally.findings().stream()
                        .anyMatch(finding -> Findings.messageIn(stored, finding).isEmpty());
        return claimsReady || lacksProblem || stored.path(Generations.OBSERVED).asLong() != policy.generation();
    }

    public static boolean isDue(HubObject object, List<Report> targets) {
        // A copy that is current and has no status would leave the hub's status as empty as it is.
        boolean hasObstacle = targets.stream()
                .anyMatch(target -> target.obstacle().isPresent()
                        && !(target.isCurrent()
                                && target.condition().status().isEmpty()
                                && object.status().isEmpty()));
        // The content has no generation, so counters that an older generation left behind count as a claim too.
        return hasObstacle && Readiness.isClaimedBy(object);
    }
}
