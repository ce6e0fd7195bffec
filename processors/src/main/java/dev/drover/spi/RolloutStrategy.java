package dev.drover.spi;

import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.LabelSelector;
import dev.drover.core.MatchResult;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * A policy's {@code rollout} settings: the order and pace in which its edges take a change.
 *
 * @param waves the edge selector of each wave. Edges that match none go last
 * @param maxInFlight how many edges may have taken a change and not yet passed
 * @param soak how long an edge must stay ready in order to pass
 */
public record RolloutStrategy(List<LabelSelector> waves, OptionalInt maxInFlight, Duration soak) {
    /**
     * How far a rollout has come, as the policy's status stores it.
     *
     * @param revision the hash of the policy and its objects
     * @param wave the first wave that has not passed, counted from 1; the last wave if all have passed
     * @param updated how many edges have the current copies
     * @param waitingFor the edges of that wave that have not passed, sorted
     * @param inFlight the edges that count against {@code maxInFlight}, sorted; none if there is no limit
     * @param soakingSince when each edge that is soaking became ready with the current copies
     * @param hubCounter the highest hub counter on the copies of the edges that are soaking or have passed; empty
     *     without a soak. A copy with a higher counter was written later, so its edge must soak again
     */
    public record Progress(
            String revision,
            int wave,
            int waves,
            int updated,
            List<String> waitingFor,
            List<String> inFlight,
            Map<String, Instant> soakingSince,
            OptionalLong hubCounter) {
        public boolean hasPassed(String edge, int waveOfEdge) {
            return waveOfEdge < wave || (waveOfEdge == wave && !waitingFor.contains(edge));
        }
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
