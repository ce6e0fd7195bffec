package dev.drover.gateway.server;

import dev.drover.gateway.access.AgentAuthenticator;
import dev.drover.gateway.access.GatewayAddress;
import dev.drover.gateway.access.GatewayHttp;
import dev.drover.gateway.access.HubAccess;
import dev.drover.gateway.access.HubUserReviewer;
import dev.drover.gateway.api.AgentSessions;
import dev.drover.state.HubQueries;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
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
    private final AddressPublisher publisher;

    GatewayTerm(HubQueries cache, HubAccess hub, AgentSessions sessions, GatewayAddress address) {
        this.cache = cache;
        this.sessions = sessions;
        this.authenticator = new AgentAuthenticator(cache, hub);
        this.connections = new AgentConnections(sessions, authenticator, address);
        this.agents = new AgentEndpoint(authenticator, sessions, connections);
        this.snapshots = new SnapshotEndpoint(new HubUserReviewer(hub), sessions);
        this.publisher = new AddressPublisher(hub);
        cache.changes().subscribe(connections);
    }

    /** Only the end of a path counts, since a proxy may pass the prefix of the gateway's URL on, or strip it. */
    void serve(HttpServerRequest request) {
        String path = String.valueOf(request.path());
        Matcher agent = AGENT_PATH.matcher(path);
        if (!authenticator.canCheck()) {
            GatewayRequests.unavailable(request, "the gateway is waiting for the hub's EdgeClusters and Secrets");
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
    }
}
