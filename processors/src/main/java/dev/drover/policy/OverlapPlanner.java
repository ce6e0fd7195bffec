package dev.drover.policy;

import dev.drover.placement.PlacementIndex;
import dev.drover.placement.rules.Overlap;
import dev.drover.placement.rules.OverlapRules;
import dev.drover.report.ReportBuilder;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;

/** Reads from the caches what {@link OverlapRules} needs to know of a policy's edges. Any thread may call it. */
public record OverlapPlanner(ReportBuilder reports, Clock clock) {
    List<Overlap> next(Policy policy, List<Overlap> saved, Set<String> before, PlacementDecision.Chosen chosen) {
        if (policy.overlap().isZero()) {
            return List.of();
        }
        Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
        return new OverlapRules(policy.overlap(), now, this::isReachable, edge -> isReady(policy, chosen, edge))
                .next(saved, before, chosen);
    }

    private boolean isReachable(String edge) {
        return reports.hub().edge(edge).isPresent() && !reports.edgeStates().isDown(edge);
    }

    /**
     * Until a choice is in force, the copies show only how far the edges had come with the choice before. While the hub
     * fails to list a kind, the policy may have objects that the edge lacks.
     */
    private boolean isReady(Policy policy, PlacementDecision chosen, String edge) {
        PlacementIndex placements = reports.placements();
        return placements.decision(policy).equals(chosen)
                && reports.edgeStates().get(edge).isOpen()
                && reports.unlistedKinds(policy).isEmpty()
                && placements.policyMatches().objectsOf(policy.key()).stream()
                        .flatMap(key -> reports.hub().get(key).stream())
                        .allMatch(source -> reports.isReadyAsDelivered(chosen.copyOn(edge, source.key()), source));
    }
}
