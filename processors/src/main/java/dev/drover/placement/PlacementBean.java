package dev.drover.placement;

import dev.drover.camel.contract.Headers;
import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.state.CopyIndex;
import dev.drover.state.HubQueries;
import java.util.List;
import java.util.stream.Stream;
import org.apache.camel.Header;
import org.apache.camel.Message;

/** The bean {@code placement}: from a key that has changed to the keys that must be looked at again. */
public record PlacementBean(
        HubQueries hub,
        PlacementIndex placements,
        CopyIndex copies,
        VerdictResolver verdicts,
        CacheWarmupDelay warmupDelay) {

    /**
     * Every copy of a hub object: on the edges that should hold one, and on those that do. An autoscaler brings its
     * workload's copies along.
     */
    public List<CopyKey> trackCopies(ObjectKey object) {
        placements.selections().of(object);
        placements.selections().markPlaced(object);
        placements.targets(object).forEach(target -> copies.assign(target, object));
        List<CopyKey> own = copies.of(object);
        List<CopyKey> scaled = placements.autoscaledReplicas().afterPlacement(object);
        return scaled.isEmpty()
                ? own
                : Stream.concat(own.stream(), scaled.stream()).toList();
    }

    /** The copies that may have waited for a copy to go: its Namespace, its CRD, and the workload that it scaled. */
    public List<CopyKey> recordWithdrawal(@Header(Headers.COPY) CopyKey copy) {
        List<CopyKey> scaled = placements.autoscaledReplicas().afterWithdrawal(copy);
        return Stream.concat(verdicts.containersOf(copy).stream(), scaled.stream())
                .toList();
    }

    /** Says in a header how long a copy of bulk work may be put off. */
    public void setWarmupDelay(Message message) {
        message.setHeader(Headers.DELAY, warmupDelay.delayOf(message.getBody(CopyKey.class)));
    }

    /** Turns a copy's key into the verdict on it. */
    public void recordVerdict(Message message) {
        CopyKey key = message.getBody(CopyKey.class);
        ObjectKey source = copies.track(key).source();
        PlacementVerdict verdict = verdicts.give(key, source);
        Headers.describe(message, key);
        message.setHeader(Headers.OBJECT, source);
        Headers.setCase(message, verdict);
        Headers.setCase(message, hub.transport(key.edge()));
        message.setBody(verdict);
    }
}
