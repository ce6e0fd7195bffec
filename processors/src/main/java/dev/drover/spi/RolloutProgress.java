package dev.drover.spi;

import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * How far a rollout has come, as the policy's status stores it.
 *
 * @param inputHash the hash of the policy and its objects
 * @param wave the first wave that has not passed, counted from 1; the last wave if all have passed
 * @param updated how many edges have the current copies
 * @param waitingFor the edges of that wave that have not passed, sorted
 * @param inFlight the edges that count against {@code maxInFlight}, sorted; none if there is no limit
 * @param soakingSince when each edge that is soaking became ready with the current copies
 * @param hubCounter the highest hub counter on the copies of the edges that are soaking or have passed; empty without a
 *     soak. A copy with a higher counter was written later, so its edge must soak again
 * @param byWave the counts of each wave, in order
 * @param failed the edges that have missed the deadline, and have not passed since; sorted
 */
public record RolloutProgress(
        String inputHash,
        int wave,
        int waves,
        int updated,
        List<String> waitingFor,
        List<String> inFlight,
        Map<String, Instant> soakingSince,
        OptionalLong hubCounter,
        List<WaveCounts> byWave,
        List<String> failed,
        Optional<RolloutWait> waiting) {

    /** How many edges a wave has, and how many of those have the change, have passed with it, and have failed. */
    public record WaveCounts(int edges, int updated, int passed, int failed) {}

    public RolloutProgress {
        waitingFor = waitingFor.stream().sorted().toList();
        failed = failed.stream().sorted().toList();
    }

    public boolean waitsFor(String edge) {
        return Collections.binarySearch(waitingFor, edge) >= 0;
    }

    public boolean hasPassed(String edge, int waveOfEdge) {
        return Collections.binarySearch(failed, edge) < 0
                && (waveOfEdge < wave || (waveOfEdge == wave && !waitsFor(edge)));
    }
}
