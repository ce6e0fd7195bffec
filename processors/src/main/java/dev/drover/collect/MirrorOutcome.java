package dev.drover.collect;

import dev.drover.collect.rules.CollectDemand;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import java.util.List;
import java.util.Optional;

/**
 * How the last reconcile of a mirror ended. While its inputs and the mirror's version stay the same, another would end
 * alike, so nothing is read again.
 *
 * @param mirrorVersion the resourceVersion of the hub object under the mirror's name; empty if there is none
 * @param refusedBytes the size that a limit has refused, so that the mirror is due once there is room for that much
 */
record MirrorOutcome(
        Inputs inputs,
        String mirrorVersion,
        Optional<Problem> problem,
        Optional<Long> refusedBytes,
        boolean mustRetry) {
    /**
     * What a reconcile starts from.
     *
     * @param demand the rules that might match the original
     */
    record Inputs(OriginalListing.Sighting sighting, CollectDemand demand) {
        /** The policies whose rules the watch has seen to match. */
        List<ObjectKey> policies() {
            return demand.where(request -> sighting.rules().contains(request.rule()))
                    .policies();
        }
    }
}
