package dev.drover.pull.gateway;

import dev.drover.camel.contract.Headers;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.EdgeHealth;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ticker;
import dev.drover.core.TransportType;
import dev.drover.edge.HubFacts;
import dev.drover.pull.format.AgentHeartbeat;
import dev.drover.pull.hub.AgentHealthTracker;
import dev.drover.report.rules.Conditions;
import dev.drover.state.EdgeStateIndex;
import dev.drover.state.HubQueries;
import dev.drover.state.WriteFreeze;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import org.apache.camel.Header;

/**
 * The bean {@code gatewayHealth}: derives the health of gateway edges from their connections. One sweep a second looks
 * at all of them, so an edge at rest costs no exchange of its own.
 */
public final class GatewayHealthBean {

    /** After a start, an edge that was Ready has this long before it counts as unreachable. */
    private static final Duration START_GRACE = Duration.ofMinutes(2);

    private static final Duration MIN_CHECK_DELAY = Duration.ofSeconds(5);
    private static final Duration CHECK_DELAY_PER_EDGE = Duration.ofMillis(10);

    private final GatewayTransport transport;
    private final HubQueries hub;
    private final EdgeStateIndex edgeStates;
    private final WriteFreeze writeFreeze;
    private final HubFacts hubFacts;
    private final Duration unreachableAfter;

    /** The ticker time from which silence counts against an edge that was Ready before Drover started. */
    private final long graceCountsFrom;

    public GatewayHealthBean(
            GatewayTransport transport,
            HubQueries hub,
            EdgeStateIndex edgeStates,
            WriteFreeze writeFreeze,
            HubFacts hubFacts,
            Ticker ticker,
            Duration unreachableAfter) {
        this.transport = transport;
        this.hub = hub;
        this.edgeStates = edgeStates;
        this.writeFreeze = writeFreeze;
        this.hubFacts = hubFacts;
        this.unreachableAfter = unreachableAfter;
        this.graceCountsFrom = ticker.nanos()
                + START_GRACE
                        .minus(AgentHealthTracker.downAfter(unreachableAfter))
                        .toNanos();
    }

    public void recordHealth(@Header(Headers.EDGE) String edge) {
        edgeStates.recordAgentHealth(edge, transport.withEdge(edge, this::evaluate));
        edgeStates.discountHubOutage(edge, countedSince());
    }

    public void closeSilentConnections() {
        transport.closeSilentConnections(unreachableAfter);
    }

    /** The edges whose health has changed, or that are gateway edges no longer. */
    public List<String> changedEdges() {
        return transport.edgesWhere(edge -> {
            String name = edge.desired.edge;
            EdgeHealth health = edgeStates.get(name).health();
            if (!health.is(EdgeHealth.State.READY)) {
                edgeStates.discountHubOutage(name, countedSince());
            }
            return hub.transport(name) != TransportType.GATEWAY
                    || !evaluate(edge).equals(health);
        });
    }

    private EdgeHealth evaluate(GatewayEdge edge) {
        EdgeHealth before = edgeStates.get(edge.desired.edge).health();
        AgentHeartbeat heartbeat = edge.importer.heartbeat();
        EdgeHealth reported = AgentHealthTracker.reported(heartbeat, hub.id(), writeFreeze, hubFacts);
        OptionalLong since = countedSince();
        if (since.isPresent()
                && graceCountsFrom - since.getAsLong() > 0
                && before.is(EdgeHealth.State.UNHEARD)
                && wasReady(edge)) {
            since = OptionalLong.of(graceCountsFrom);
        }
        EdgeHealth health = edge.presence.evaluate(before, heartbeat, reported, since);
        return edge.desired.isLoaded || !health.is(EdgeHealth.State.READY) ? health : before;
    }

    private boolean wasReady(GatewayEdge edge) {
        return edge.presence.wasReady(() -> hub.get(ObjectKey.ofEdge(edge.desired.edge))
                .filter(object -> Conditions.isTrue(object.status().tree(), "Ready"))
                .isPresent());
    }

    /** The gateway admits no agent while it cannot check a token, so such time does not count. */
    private OptionalLong countedSince() {
        return hub.hasListedControlKinds() ? hubFacts.reachedSince() : OptionalLong.empty();
    }

    /** When to compute the EdgeCluster's status again, though no event says that it has changed. */
    public Duration nextCheck(@Header(Headers.EDGE) String edge) {
        boolean isChanging = hub.edge(edge).filter(EdgeClusterSpec::isDraining).isPresent()
                || edgeStates
                        .listingFailure(edge)
                        .filter(failure -> !failure.isLasting())
                        .isPresent();
        return isChanging
                ? MIN_CHECK_DELAY
                : Collections.max(List.of(MIN_CHECK_DELAY, CHECK_DELAY_PER_EDGE.multipliedBy(hub.edgeCount())));
    }
}
