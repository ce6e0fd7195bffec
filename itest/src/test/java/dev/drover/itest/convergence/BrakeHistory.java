package dev.drover.itest.convergence;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Bounds on the brake's count since the last {@code drover release}, as of a checkpoint.
 *
 * @param deletions those that the brake must have counted
 * @param possibleLosses all that it may have counted
 * @param releasedUids the copies that a release may have let go, whose deletions are then not counted
 * @param held the unwanted copies that were left while the brake was engaged
 */
record BrakeHistory(
        BrakeLimits limits,
        List<Deletion> deletions,
        Set<Spot> possibleLosses,
        Set<String> releasedUids,
        Set<Spot> held) {
    /** @param notBefore a reading of the monotonic clock */
    record Deletion(Spot spot, boolean isStillOnHub, Duration notBefore) {}

    static BrakeHistory empty(BrakeLimits limits) {
        return new BrakeHistory(limits, List.of(), new HashSet<>(), Set.of(), Set.of());
    }
}
