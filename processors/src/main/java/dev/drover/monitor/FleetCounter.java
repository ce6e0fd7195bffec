package dev.drover.monitor;

import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.EdgeHealth;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.CopyReport;
import dev.drover.monitor.rules.EdgeFlags;
import dev.drover.report.ReportBuilder;
import dev.drover.report.rules.Conditions;
import dev.drover.safety.BrakeGate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Counts all copies by state, problems by edge and reason, and ready edges, for the gauges. It holds no lock. */
public record FleetCounter(ReportBuilder reports, BrakeGate brakeGate) {
    /**
     * The counts at one moment. A count of zero is left out.
     *
     * @param edges whether each edge is Ready, leaving out those that have not answered or failed since the start
     * @param problems for each edge that has problems, how many copies have each reason
     */
    record Counts(
            Map<State, Long> copies, Map<String, Map<ProblemReason, Long>> problems, Map<String, Boolean> edges) {}

    /** The state of a copy, as the label {@code state} and the fleet page give it. Each copy is in exactly one. */
    enum State {
        READY("Ready"),
        NOT_READY("NotReady"),
        PENDING("Pending"),
        FAILED("Failed"),
        UNREACHABLE("Unreachable"),
        HELD("Held"),
        UNWANTED("Unwanted");

        static final List<State> WORST_FIRST = List.of(FAILED, NOT_READY, UNREACHABLE, UNWANTED, PENDING, HELD, READY);

        private final String label;

        State(String label) {
            this.label = label;
        }

        String label() {
            return label;
        }

        /** The page's word. A copy that was ready when its edge last answered takes the edge's state instead. */
        String wordOn(EdgeHealth health) {
            return this == READY ? EdgeFlags.contactWord(health).orElse(label) : label;
        }

        static State of(CopyReport report) {
            ProblemReason reason = report.notReadyProblem().map(Problem::reason).orElse(null);
            if (reason == null) {
                return report.isCurrent() ? READY : PENDING;
            }
            return of(reason);
        }

        static State of(ProblemReason reason) {
            return switch (reason) {
                case NOT_READY -> NOT_READY;
                case UNREACHABLE -> UNREACHABLE;
                case HELD -> HELD;
                default -> FAILED;
            };
        }
    }

    /** Takes the counts of copies and problems from a cache that has just been refreshed. */
    Counts count(CopyCountsCache cache) {
        Map<String, Boolean> edges = new HashMap<>();
        for (EdgeClusterSpec edge : reports.hub().edges()) {
            EdgeHealth health = reports.edgeStates().get(edge.name()).health();
            if (!health.is(EdgeHealth.State.UNHEARD)) {
                edges.put(edge.name(), isReady(edge, health));
            }
        }
        return new Counts(cache.states(), cache.problems(), edges);
    }

    /** Agrees with the EdgeCluster's condition Ready, which neither a short silence nor one failed list changes. */
    private boolean isReady(EdgeClusterSpec edge, EdgeHealth health) {
        boolean isUnlisted = reports.edgeStates().listingFailure(edge.name()).isPresent();
        return (health.is(EdgeHealth.State.READY) && !isUnlisted)
                || ((health.is(EdgeHealth.State.SILENT) || isUnlisted)
                        && reports.hub()
                                .get(ObjectKey.ofEdge(edge.name()))
                                .filter(object ->
                                        Conditions.isTrue(object.status().tree(), "Ready"))
                                .isPresent());
    }
}
