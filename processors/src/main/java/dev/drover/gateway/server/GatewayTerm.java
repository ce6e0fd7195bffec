package dev.drover.gateway.server;

import dev.drover.delivery.EdgeReaders;
import dev.drover.gateway.access.AgentAuthenticator;
import dev.drover.gateway.access.GatewayAddress;
import dev.drover.gateway.access.GatewayHttp;
import dev.drover.gateway.access.GatewayRequests;
import dev.drover.gateway.access.HubAccess;
import dev.drover.gateway.access.HubUserReviewer;
import dev.drover.gateway.api.AgentSessions;
import dev.drover.gateway.proxy.ProxyDeadlines;
import dev.drover.gateway.proxy.ProxyEndpoint;
import dev.drover.gateway.proxy.ProxyTarget;
import dev.drover.kube.auth.ServerUrl;
import dev.drover.state.HubQueries;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the gateway serves during one term as leader. Closing it ends every connection of the term. */
final class GatewayTerm {
    private static final Pattern AGENT_PATH = Pattern.compile(".*" + GatewayHttp.AGENTS + "([-a-z0-9]{1,63})");

    private final HubQueries cache;
    private final AgentSessions sessions;
    private final AgentAuthenticator authenticator;
    private final AgentConnections connections;
    private final AgentEndpoint agents;
    private final SnapshotEndpoint snapshots;
    private final ProxyEndpoint proxy;
    private final AddressPublisher publisher;

    /** The path of the gateway's URL, which is empty unless a proxy serves the gateway under a prefix. */
    private final String prefix;

    GatewayTerm(
            HubQueries cache,
            HubAccess hub,
            AgentSessions sessions,
            EdgeReaders readers,
            ProxyDeadlines deadlines,
            GatewayAddress address) {
        this.cache = cache;
        this.sessions = sessions;
        this.authenticator = new AgentAuthenticator(cache, hub);
        this.connections = new AgentConnections(sessions, authenticator, address);
        this.agents = new AgentEndpoint(authenticator, sessions, connections);
        HubUserReviewer users = new HubUserReviewer(hub);
        this.snapshots = new SnapshotEndpoint(users, sessions);
        this.proxy = new ProxyEndpoint(cache, users, readers, deadlines, AdmissionHandler::markAuthenticated);
        this.prefix = ServerUrl.parse(address.url()).map(ServerUrl::path).orElse("");
        this.publisher = new AddressPublisher(hub);
        cache.changes().subscribe(connections);
    }

    /**
     * A proxy may pass the prefix of the gateway's URL on, or strip it, so only the end of most paths counts. An edge's
     * API comes first, since its paths can end in anything.
     */
    void serve(HttpServerRequest request) {
        String path = String.valueOf(request.path());
        Matcher agent = AGENT_PATH.matcher(path);
        Optional<ProxyTarget> target =
                ProxyTarget.of(path.startsWith(prefix + "/") ? path.substring(prefix.length()) : path);
        if (!authenticator.canCheck()) {
            GatewayRequests.unavailable(request, "the gateway is waiting for the hub's EdgeClusters and Secrets");
        } else if (target.isPresent()) {
            proxy.serve(request, target.get());
        } else if (agent.matches()) {
            agents.serve(request, agent.group(1));
        } else if (path.endsWith(GatewayHttp.SNAPSHOTS) && request.method().equals(HttpMethod.POST)) {
            snapshots.serve(request);
        } else if (path.endsWith("/readyz")) {
            GatewayRequests.respond(request, 200, "{\"status\":\"UP\"}");
        } else {
            GatewayRequests.fail(request, 404, "this is Drover's gateway, which has no such path");
        }
    }

    /** Whether an agent that dialled now would get a 503. */
    boolean isBusy() {
        return !authenticator.canCheck() || !sessions.hasCapacity();
    }

    /** Brings the hub and the agents up to date with the address. */
    void spread(GatewayAddress address) {
        publisher.republishIfChanged(address, cache);
        connections.announce(address);
    }

    void close() {
        cache.changes().unsubscribe(connections);
        connections.close();
        snapshots.close();
        proxy.close();
    }
}
