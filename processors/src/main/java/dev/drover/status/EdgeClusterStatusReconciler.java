package dev.drover.status;

import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HubObject;
import dev.drover.report.ReportBuilder;
import java.time.Clock;
import java.time.Duration;

/** Computes an EdgeCluster's status from the edge's health and its unwanted copies, and plans the write. */
public record EdgeClusterStatusReconciler(ReportBuilder reports, StatusWritePlanner planner, Clock clock) {
    StatusDecision reconcile(HubObject edgeCluster) {
        boolean wasGuarded = planner.isGuarded(edgeCluster);
        return reports.of(EdgeClusterSpec.of(edgeCluster))
                .toStatus(edgeCluster, clock.instant())
                .map(status -> planner.planUnlessGuarded(edgeCluster, status, wasGuarded, Duration.ZERO))
                .orElseGet(StatusDecision.None::new);
    }
}
