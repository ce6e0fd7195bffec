package dev.drover.monitor;

import dev.drover.core.CopyKey;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.EdgeHealth;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.CopyReport;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.placement.PlacementIndex;
import dev.drover.report.ReportBuilder;
import dev.drover.report.rules.Conditions;
import dev.drover.safety.BrakeGate;
import dev.drover.state.BrakeState;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The whole fleet in numbers, none of them per object.
 *
 * @param copies only the states that some copy is in
 * @param problems only those that some copy has
 * @param edges whether each is Ready; one that has not been heard from since the start is left out
 * @param held how many deletions the brake holds
 */
public record FleetMetrics(
        Map<State, Long> copies, Map<Trouble, Long> problems, Map<String, Boolean> edges, long held) {
    /** Each copy is in exactly one. */
    public enum State {
        READY("Ready"),
        NOT_READY("NotReady"),
        PENDING("Pending"),
        FAILED("Failed"),
        UNREACHABLE("Unreachable"),
        HELD("Held"),
        UNWANTED("Unwanted");

        private final String word;

        State(String word) {
            this.word = word;
        }

        public String word() {
            return word;
        }

        static State of(CopyReport report) {
            ProblemReason reason = report.obstacle().map(Problem::reason).orElse(null);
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

    public record Trouble(String edge, ProblemReason reason) {}

    /** Looks at every copy, and holds no lock meanwhile. */
    public static FleetMetrics take(
            HubQueries hub,
            PlacementIndex placements,
            CopyQueries copyIndex,
            EdgeStateQueries edgeStates,
            BrakeState brakeState,
            ReportBuilder reports,
            BrakeGate brakeGate) {
        Map<State, Long> copies = new EnumMap<>(State.class);
        Map<Trouble, Long> problems = new HashMap<>();
        Map<String, Boolean> edges = new HashMap<>();
        for (EdgeClusterSpec edge : hub.edges()) {
            EdgeHealth health = edgeStates.get(edge.name()).health();
            if (!health.is(EdgeHealth.State.UNHEARD)) {
                edges.put(edge.name(), isReady(hub, edgeStates, edge, health));
            }
            copyIndex.forEach(edge.name(), (key, copy) -> {
                if (isOnItsWayOut(placements, key, copy)) {
                    copies.merge(State.UNWANTED, 1L, Long::sum);
                    count(problems, edge, copy.progress().problem());
                } else {
                    CopyReport report = reports.asLastReconciled(key, copy);
                    copies.merge(State.of(report), 1L, Long::sum);
                    count(problems, edge, report.obstacle().orElse(null));
                }
            });
        }
        long held = brakeState.get().isEngaged()
                ? copyIndex.unwanted().stream().filter(brakeGate::holds).count()
                : 0;
        return new FleetMetrics(copies, problems, edges, held);
    }

    /** A Namespace or CRD gets no verdict until its contents have gone. */
    private static boolean isOnItsWayOut(PlacementIndex placements, CopyKey key, CopyState copy) {
        return copy.wish() instanceof CopyState.Wish.Unwanted
                || (key.object().isContainer()
                        && !copy.isWanted()
                        && copy.progress().problem() == null
                        && placements.verdict(key, copy.source(), false) instanceof PlacementVerdict.Unwanted);
    }

    /** As its condition says, which neither a short silence nor one failed listing changes. */
    private static boolean isReady(
            HubQueries hub, EdgeStateQueries edgeStates, EdgeClusterSpec edge, EdgeHealth health) {
        boolean isUnlisted = edgeStates.listingFailure(edge.name()).isPresent();
        return (health.is(EdgeHealth.State.READY) && !isUnlisted)
                || ((health.is(EdgeHealth.State.SILENT) || isUnlisted)
                        && hub.get(ObjectKey.ofEdge(edge.name()))
                                .filter(object -> Conditions.isTrue(
                                        Conditions.find(object.status().tree(), "Ready")))
                                .isPresent());
    }

    private static void count(Map<Trouble, Long> problems, EdgeClusterSpec edge, @Nullable Problem problem) {
        if (problem != null) {
            problems.merge(new Trouble(edge.name(), problem.reason()), 1L, Long::sum);
        }
    }
}
