package dev.drover.model;

import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;

/**
 * The order in which a policy's edges take a change.
 *
 * @param waves edges that match none go last
 * @param maxInFlight how many edges may have a change with which they have yet to pass
 * @param soak how long an edge stays ready before it has passed
 */
public record Rollout(List<LabelSelector> waves, OptionalInt maxInFlight, Duration soak) {
    /**
     * How far it has come.
     *
     * @param revision of the policy and its objects
     * @param wave the first that has not passed, counted from 1; the last if all have
     * @param updated how many edges have the current copies
     * @param waitingFor the edges of that wave that have not passed, sorted
     * @param inFlight the edges that hold a slot, sorted; none if there is no limit
     */
    public record Progress(
            String revision, int wave, int waves, int updated, List<String> waitingFor, List<String> inFlight) {
        public boolean hasPassed(String edge, int waveOfEdge) {
            return waveOfEdge < wave || (waveOfEdge == wave && !waitingFor.contains(edge));
        }
    }

    /** Counted from 1. */
    public int waveOf(Edge edge) {
        int index = 0;
        while (index < waves.size() && waves.get(index).test(edge.labels()) != Match.YES) {
            index++;
        }
        return index + 1;
    }
}
