package dev.drover.monitor;

import dev.drover.core.CopyKey;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.EdgeHealth;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.CopyReport;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.monitor.rules.RolloutReport;
import dev.drover.placement.PlacementIndex;
import dev.drover.report.ReportBuilder;
import dev.drover.report.rules.Conditions;
import dev.drover.safety.BrakeGate;
import dev.drover.spi.Policy;
import dev.drover.state.BrakeState;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts all copies by state, problems by edge and reason, and ready edges, for the gauges. It holds no lock. */
public record FleetCounter(
        HubQueries hub,
        PlacementIndex placements,
        CopyQueries copies,
        EdgeStateQueries edgeStates,
        BrakeState brakeState,
        ReportBuilder reports,
        BrakeGate brakeGate) {
    /**
     * The counts at one moment. A count of zero is left out.
     *
     * @param edges whether each edge is Ready, leaving out those that have not answered or failed since the start
     * @param held how many deletions the brake holds
     */
    record Counts(Map<State, Long> copies, Map<ProblemLabels, Long> problems, Map<String, Boolean> edges, long held) {}

    /** The state of a copy, as the label {@code state} and the fleet page give it. Each copy is in exactly one. */
    enum State {
        READY("Ready"),
        NOT_READY("NotReady"),
        PENDING("Pending"),
        FAILED("Failed"),
        UNREACHABLE("Unreachable"),
        HELD("Held"),
        UNWANTED("Unwanted");

        private final String label;

        State(String label) {
            this.label = label;
        }

        String label() {
            return label;
        }

        static State of(CopyReport report) {
            ProblemReason reason = report.notReadyProblem().map(Problem::reason).orElse(null);
            if (reason == null) {
                return report.isCurrent() ? READY : PENDING;
            }
            return switch (reason) {
                case NOT_READY -> NOT_READY;
                case UNREACHABLE -> UNREACHABLE;
                case HELD -> HELD;
                default -> FAILED;
            };
        }
    }

    record ProblemLabels(String edge, ProblemReason reason) {}

    Counts count() {
        Map<State, Long> states = new EnumMap<>(State.class);
        Map<ProblemLabels, Long> problems = new HashMap<>();
        Map<String, Boolean> edges = new HashMap<>();
        for (EdgeClusterSpec edge : hub.edges()) {
            EdgeHealth health = edgeStates.get(edge.name()).health();
            if (!health.is(EdgeHealth.State.UNHEARD)) {
                edges.put(edge.name(), isReady(edge, health));
            }
            copies.forEach(edge.name(), (key, copy) -> {
                if (isUnwanted(key, copy)) {
                    states.merge(State.UNWANTED, 1L, Long::sum);
                    count(problems, edge, copy.problem());
                } else {
                    CopyReport report = reports.asLastReconciled(key, copy);
                    states.merge(State.of(report), 1L, Long::sum);
                    count(problems, edge, report.notReadyProblem().orElse(null));
                }
            });
        }
        long held = brakeState.get().isEngaged()
                ? copies.unwanted().stream().filter(brakeGate::holds).count()
                : 0;
        return new Counts(states, problems, edges, held);
    }

    /** The rollouts by their policies' names. After an edit of a spec, the last status counts until the next. */
    Map<String, RolloutReport> rollouts() {
        Map<String, RolloutReport> byPolicy = new HashMap<>();
        for (Policy policy : hub.policiesWithRollout()) {
            hub.get(policy.key())
                    .flatMap(object -> RolloutReport.read(object.status().tree()))
                    .ifPresent(report -> byPolicy.put(hub.dialects().nameOf(policy.key()), report));
        }
        return byPolicy;
    }

    /** A Namespace or CRD is not marked as unwanted until its contents have gone, so placement is asked directly. */
    private boolean isUnwanted(CopyKey key, CopyState copy) {
        return copy.isUnwanted()
                || (key.object().isContainer()
                        && !copy.isWanted()
                        && copy.problem() == null
                        && placements.verdict(key, copy.source(), false) instanceof PlacementVerdict.Unwanted);
    }

    /** Agrees with the EdgeCluster's condition Ready, which neither a short silence nor one failed list changes. */
    private boolean isReady(EdgeClusterSpec edge, EdgeHealth health) {
        boolean isUnlisted = edgeStates.listingFailure(edge.name()).isPresent();
        return (health.is(EdgeHealth.State.READY) && !isUnlisted)
                || ((health.is(EdgeHealth.State.SILENT) || isUnlisted)
                        && hub.get(ObjectKey.ofEdge(edge.name()))
                                .filter(object ->
                                        Conditions.isTrue(object.status().tree(), "Ready"))
                                .isPresent());
    }

    private static void count(Map<ProblemLabels, Long> problems, EdgeClusterSpec edge, @Nullable Problem problem) {
        if (problem != null) {
            problems.merge(new ProblemLabels(edge.name(), problem.reason()), 1L, Long::sum);
        }
    }
}
