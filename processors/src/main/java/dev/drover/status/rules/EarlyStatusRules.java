package dev.drover.status.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.HubObject;
import dev.drover.core.copy.CopyReport;
import dev.drover.report.rules.Conditions;
import dev.drover.report.rules.ObservedGenerations;
import dev.drover.report.rules.ReadinessRules;
import java.util.List;

/**
 * Decides whether a status must be written before every edge has reported, as after a start. That is so when an edge
 * that has answered is not ready and the stored status does not say so. Otherwise a restart writes nothing.
 */
public final class EarlyStatusRules {
    private EarlyStatusRules() {}

    public static boolean isDue(HubObject policy, PolicyCounts counts) {
        if (!counts.isBlocked()) {
            return false;
        }
        JsonNode stored = policy.status().tree();
        boolean saysReady = PolicyStatus.readiness(stored).stream().anyMatch(Conditions::isTrue);
        boolean lacksProblem = stored.path("problems").size() < TopProblems.LIMIT
                && counts.problems().stream()
                        .anyMatch(entry -> TopProblems.messageIn(stored, entry).isEmpty());
        boolean isBehind = stored.path(ObservedGenerations.OBSERVED).asLong() != policy.generation();
        return saysReady || lacksProblem || isBehind;
    }

    public static boolean isDue(HubObject object, List<CopyReport> targets) {
        // A copy that is current and has no status would leave the hub's status as empty as it is.
        boolean isBlocked = targets.stream()
                .anyMatch(target -> target.notReadyProblem().isPresent()
                        && !(target.isCurrent()
                                && target.statusDigest().status().isEmpty()
                                && object.status().isEmpty()));
        // The content has no generation, so counters that an older generation left behind count as a claim too.
        return isBlocked && ReadinessRules.statusClaimsReady(object);
    }
}
