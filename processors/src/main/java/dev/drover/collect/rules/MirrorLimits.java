package dev.drover.collect.rules;

import dev.drover.core.Problem;
import java.util.Optional;

/**
 * The limits on mirrors, as they bear on one of them.
 *
 * @param othersOfEdge how many other mirrors its edge has
 * @param otherBytes the size of all the other mirrors of the fleet
 * @param ownBytes the size of the mirror, if it exists
 */
public record MirrorLimits(int othersOfEdge, long otherBytes, Optional<Long> ownBytes) {
    public static final int PER_EDGE = 100;
    public static final long FLEET_BYTES = 100L << 20;

    /** Above what an API server stores, which is 1 MiB of values. Only a forged answer is refused for this. */
    static final long MIRROR_BYTES = 2L << 20;

    /** Why the mirror may not have this size. One that exists keeps its place, and may always stay or shrink. */
    public Optional<Problem> refusal(long bytes) {
        if (ownBytes.isEmpty() && othersOfEdge >= PER_EDGE) {
            return Optional.of(CollectProblems.EDGE_FULL);
        }
        boolean fits = bytes <= ownBytes.orElse(-1L) || otherBytes + bytes <= FLEET_BYTES;
        return fits ? Optional.empty() : Optional.of(CollectProblems.FLEET_FULL);
    }
}
