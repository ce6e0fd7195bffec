package dev.drover.pull.agent;

import dev.drover.core.Ticker;
import dev.drover.gateway.api.GatewayDialer;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.http.ApiReader;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.http.KubeClientFactory;
import dev.drover.pull.cache.MailboxCache;
import dev.drover.pull.cache.MailboxWatches;
import dev.drover.pull.format.MailboxIndex;
import dev.drover.pull.format.MailboxNames;
import java.time.Duration;
import java.util.Optional;

/**
 * An agent's edge name and version, with its clients of the hub and of the edge's own API server.
 *
 * @param gateway present if the agent dials the gateway, and so sends the hub's client no request
 * @param servesReads whether the gateway may read the edge through the agent, as it may without {@code --no-proxy}
 */
public record AgentClients(
        String edge,
        String version,
        KubeClientFactory factory,
        KubeClient hub,
        KubeClient server,
        Optional<GatewayDialer> gateway,
        boolean servesReads) {
    private static final Duration INDEX_TIMEOUT = Duration.ofSeconds(3);

    /** The clients for a restart of the routes, which close the clients that they were given. */
    public AgentClients reconnect(KubeClient nextHub, Optional<GatewayDialer> nextGateway) {
        return new AgentClients(edge, version, factory, nextHub, factory.connect(server), nextGateway, servesReads);
    }

    /** A link that fills this cache. */
    public MailboxLink link(Ticker ticker, MailboxCache cache, Duration unreachableAfter) {
        Optional<ApiReader> readable = servesReads ? Optional.of(server) : Optional.empty();
        return gateway.<MailboxLink>map(
                        dialer -> new GatewayLink(edge, dialer, readable, ticker, cache, unreachableAfter))
                .orElseGet(() -> new ApiServerLink(MailboxWatches.ofOne(hub, ticker, cache, edge), hub));
    }

    /** The index to start the agent for: the index that is stored on the edge, or else the index on the hub. */
    public Optional<MailboxIndex> findIndex() {
        ApiRequest read = ApiRequest.get(MailboxNames.object(MailboxNames.INDEXES, edge, MailboxNames.INDEX));
        Optional<MailboxIndex> stored =
                new OfflineMailboxStore(server, edge).readIndex(INDEX_TIMEOUT).join();
        return gateway.isPresent()
                ? stored
                : stored.or(() -> MailboxIndex.read(
                        hub.send(read.withTimeout(INDEX_TIMEOUT)).join().json().path("spec")));
    }
}
