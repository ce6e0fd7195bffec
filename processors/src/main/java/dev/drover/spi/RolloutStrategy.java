package dev.drover.spi;

import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.LabelSelector;
import dev.drover.core.MatchResult;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/**
 * A policy's {@code rollout} settings: the order and pace in which its edges take a change.
 *
 * @param waves the edge selector of each wave. Edges that match none go last
 * @param maxInFlight how many edges may have taken a change and not yet passed
 * @param soak how long an edge must stay ready in order to pass
 * @param approve the waves that wait for an approval, counted from 1
 * @param windows when an edge may start on a change; none for any time
 * @param areHooksImmediate whether hooks pass approvals and windows
 */
public record RolloutStrategy(
        List<LabelSelector> waves,
        OptionalInt maxInFlight,
        Duration soak,
        Set<Integer> approve,
        List<Window> windows,
        FailurePolicy failures,
        boolean areHooksImmediate) {

    /** A maintenance window, whose start is a cron line in each edge's own time zone. */
    public record Window(String start, Duration duration) {}

    /**
     * When an edge has failed, and what follows from that.
     *
     * @param deadline how soon an edge must have been ready with a change; empty if no edge ever fails
     * @param allowed how many of a later wave's edges may fail without halting the rollout
     * @param rollsBack whether a halted rollout is undone
     */
    public record FailurePolicy(Optional<Duration> deadline, EdgeAllowance allowed, boolean rollsBack) {
        public static final FailurePolicy NONE = new FailurePolicy(Optional.empty(), EdgeAllowance.NONE, false);
    }

    /** The wave of an edge, counted from 1. */
    public int waveOf(EdgeClusterSpec edge) {
        int index = 0;
        while (index < waves.size() && waves.get(index).test(edge.labels()) != MatchResult.YES) {
            index++;
        }
        return index + 1;
    }
}
