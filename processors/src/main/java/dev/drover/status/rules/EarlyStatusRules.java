package dev.drover.status.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.HubObject;
import dev.drover.core.copy.CopyReport;
import dev.drover.report.rules.Conditions;
import dev.drover.report.rules.ObservedGenerations;
import dev.drover.report.rules.ReadinessRules;
import java.util.List;

/**
 * Decides whether a status is written before every edge has been heard from, as after a start. It is, when an edge that
 * has answered is not ready and the stored status does not say so. Otherwise it waits, so a restart writes nothing.
 */
public final class EarlyStatusRules {
    private EarlyStatusRules() {}

    public static boolean isDue(HubObject policy, PolicyCounts tally) {
        if (!tally.hasObstacle()) {
            return false;
        }
        JsonNode stored = policy.status().tree();
        boolean claimsReady =
                PolicyStatus.readiness(stored).filter(Conditions::isTrue).isPresent();
        boolean lacksProblem = stored.path("problems").size() < TopProblems.LIMIT
                && tally.findings().stream()
                        .anyMatch(entry -> TopProblems.messageIn(stored, entry).isEmpty());
        return claimsReady
                || lacksProblem
                || stored.path(ObservedGenerations.OBSERVED).asLong() != policy.generation();
    }

    public static boolean isDue(HubObject object, List<CopyReport> targets) {
        // A copy that is current and has no status would leave the hub's status as empty as it is.
        boolean hasObstacle = targets.stream()
                .anyMatch(target -> target.obstacle().isPresent()
                        && !(target.isCurrent()
                                && target.condition().status().isEmpty()
                                && object.status().isEmpty()));
        // The content has no generation, so counters that an older generation left behind count as a claim too.
        return hasObstacle && ReadinessRules.isClaimedBy(object);
    }
}
