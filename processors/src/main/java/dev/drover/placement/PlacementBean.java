package dev.drover.placement;

import dev.drover.camel.contract.Headers;
import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.placement.rules.AutoscalerKinds;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import dev.drover.state.CopyIndex;
import dev.drover.state.CopyState;
import dev.drover.state.HubQueries;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.camel.Body;
import org.apache.camel.Header;
import org.apache.camel.Message;
import org.jspecify.annotations.Nullable;

/** The Camel bean "placement", which tracks the copies that a hub object needs, and records the verdict on each. */
public record PlacementBean(
        HubQueries hub,
        PlacementIndex placements,
        CopyIndex copies,
        VerdictResolver verdicts,
        CacheWarmupDelay warmupDelay) {

    /**
     * Starts a record for each copy that a hub object should have. Returns those copies, the ones that edges still
     * hold, and for an autoscaler the copies of its workload.
     *
     * @param edges if present, nothing has changed but that a policy has gained or lost these edges
     */
    public List<CopyKey> trackCopies(
            @Body ObjectKey object, @Header(Headers.CHANGED_EDGES) @Nullable Set<String> edges) {
        if (edges != null && !AutoscalerKinds.KINDS.contains(object.kind())) {
            return trackCopiesOn(edges, object);
        }
        placements.policyMatches().of(object);
        placements.policyMatches().markPlaced(object);
        placements.targets(object).forEach(target -> copies.assign(target, object));
        List<CopyKey> own = copies.of(object);
        List<CopyKey> scaled = placements.autoscaledReplicas().afterPlacement(object);
        return Stream.concat(own.stream(), scaled.stream()).toList();
    }

    /** Whether {@link #trackCopies} has returned no copy. */
    public boolean hasNoCopies(List<CopyKey> tracked) {
        return tracked.isEmpty();
    }

    private List<CopyKey> trackCopiesOn(Set<String> edges, ObjectKey object) {
        for (Policy policy : placements.policyMatches().of(object).matching()) {
            PlacementDecision decision = placements.decision(policy);
            edges.stream()
                    .filter(decision.edges()::contains)
                    .forEach(edge -> copies.assign(decision.copyOn(edge, object), object));
        }
        return copies.of(object).stream()
                .filter(copy -> edges.contains(copy.edge()))
                .toList();
    }

    /**
     * Notes that a copy has gone, and returns the copies that may have waited for that: its Namespace, its CRD, and the
     * workload that it scaled.
     */
    public List<CopyKey> recordWithdrawal(@Header(Headers.COPY) CopyKey copy) {
        List<CopyKey> scaled = placements.autoscaledReplicas().afterWithdrawal(copy);
        return Stream.concat(verdicts.containersOf(copy).stream(), scaled.stream())
                .toList();
    }

    /** Whether {@link #unwantedContainers} has any. */
    public boolean hasUnwantedContainer(@Header(Headers.COPY) CopyKey copy) {
        return !unwantedContainers(copy).isEmpty();
    }

    /** The Namespace and the CRD that a copy needs, where they were found unwanted before the copy was known. */
    public List<CopyKey> unwantedContainers(@Header(Headers.COPY) CopyKey copy) {
        return verdicts.containersOf(copy).stream()
                .filter(container -> copies.matches(container, CopyState::isUnwanted))
                .filter(container -> copies.matches(copy, inside -> !inside.isWithdrawn()))
                .toList();
    }

    /** Sets the delay header to how long the copy in the body may wait in the queue as bulk work. */
    public void setWarmupDelay(Message message) {
        message.setHeader(Headers.DELAY, warmupDelay.delayOf(message.getBody(CopyKey.class)));
    }

    /** Whether a team is still trying to take over a copy that an admin's policy has let go of. */
    public boolean isHandingOver(CopyKey key) {
        return verdicts.teams().evictions().isHandingOver(key);
    }

    /** Replaces a copy's key with the verdict on the copy, and records that verdict. */
    public void recordVerdict(Message message) {
        CopyKey key = message.getBody(CopyKey.class);
        ObjectKey source = copies.track(key).source();
        PlacementVerdict verdict = verdicts.resolve(key, source);
        Headers.describe(message, key);
        if (isHandingOver(key)) {
            message.getExchange().setProperty("DroverHandingOver", true);
        }
        message.setHeader(Headers.OBJECT, source);
        Headers.setCase(message, verdict);
        Headers.setCase(message, hub.transport(key.edge()));
        message.setBody(verdict);
    }
}
