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
 * The order in which a policy's edges take a change.
 *
 * @param waves edges that match none go last
 * @param maxInFlight how many edges may have a change with which they have yet to pass
 * @param soak how long an edge stays ready before it has passed
 */
public record RolloutStrategy(List<LabelSelector> waves, OptionalInt maxInFlight, Duration soak) {
    /**
     * How far it has come.
     *
     * @param revision of the policy and its objects
     * @param wave the first that has not passed, counted from 1; the last if all have
     * @param updated how many edges have the current copies
     * @param waitingFor the edges of that wave that have not passed, sorted
     * @param inFlight the edges that hold a slot, sorted; none if there is no limit
     * @param soakingSince when each edge that is soaking became ready with the present copies
     * @param hubCounter the highest count on the copies of the edges that are soaking or have passed; empty without a
     *     soak. A copy with a higher one was written later, so its edge must soak again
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

    /** Counted from 1. */
    public int waveOf(EdgeClusterSpec edge) {
        int index = 0;
        while (index < waves.size() && waves.get(index).test(edge.labels()) != MatchResult.YES) {
            index++;
        }
        return index + 1;
    }
}
