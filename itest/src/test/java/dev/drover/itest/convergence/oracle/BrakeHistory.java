package dev.drover.itest.convergence.oracle;

import dev.drover.itest.convergence.model.CopyId;
import dev.drover.itest.convergence.model.TestBrakeLimits;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Records bounds on what the brake has counted between the last {@code drover release} and a checkpoint.
 *
 * @param deletions the deletions that the brake must have counted
 * @param possibleLosses all copies that the brake may have counted
 * @param releasedUids the copies that a release may have let go, whose deletions are then not counted
 * @param held the unwanted copies that were left while the brake was engaged
 */
public record BrakeHistory(
        TestBrakeLimits limits,
        List<Deletion> deletions,
        Set<CopyId> possibleLosses,
        Set<String> releasedUids,
        Set<CopyId> held) {
    /** @param notBefore a reading of the monotonic clock */
    record Deletion(CopyId copyId, boolean isStillOnHub, Duration notBefore) {}

    public static BrakeHistory empty(TestBrakeLimits limits) {
        return new BrakeHistory(limits, List.of(), new HashSet<>(), Set.of(), Set.of());
    }
}
