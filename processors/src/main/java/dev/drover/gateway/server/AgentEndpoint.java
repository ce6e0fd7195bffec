package dev.drover.gateway.server;

import dev.drover.gateway.access.AgentAuthenticator;
import dev.drover.gateway.access.AgentAuthenticator.Verdict;
import dev.drover.gateway.access.AgentToken;
import dev.drover.gateway.access.GatewayHttp;
import dev.drover.gateway.access.GatewayRequests;
import dev.drover.gateway.api.AgentSessions;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServerRequest;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Answers an agent's request for its WebSocket, on the connection's event loop. */
@SuppressWarnings("FutureReturnValueIgnored")
record AgentEndpoint(AgentAuthenticator authenticator, AgentSessions sessions, AgentConnections connections) {

    void serve(HttpServerRequest request, String edge) {
        Optional<String> tokenHash = GatewayRequests.bearerToken(request).map(AgentToken::hash);
        if (tokenHash.isEmpty()) { // A proxy may have dropped the header, so this does not count as a refusal.
            GatewayRequests.fail(request, 401, "the request reached the gateway without a token");
            return;
        }
        CompletableFuture<Verdict> check = authenticator.check(edge, tokenHash.get());
        if (check.getNow(Verdict.UNKNOWN) == Verdict.ACCEPTED) {
            admit(request, edge, tokenHash.get());
        } else {
            Context loop = Vertx.currentContext();
            check.thenAccept(verdict -> loop.runOnContext(unused -> turnAway(request, edge, verdict)));
        }
    }

    private void admit(HttpServerRequest request, String edge, String tokenHash) {
        if (!"websocket".equalsIgnoreCase(request.getHeader("Upgrade"))) {
            String advice = "the request reached the gateway without its Upgrade header; let the proxy pass WebSockets";
            GatewayRequests.fail(request, 400, advice);
        } else if (!sessions.hasCapacity()) {
            GatewayRequests.unavailable(request, "the gateway is catching up with the agents that it has admitted");
        } else {
            HttpConnection http = request.connection();
            request.toWebSocket()
                    .onComplete(
                            socket -> {
                                AdmissionHandler.markAuthenticated(http);
                                UnreadDataGuard.attach(http);
                                connections.open(edge, tokenHash, http, socket);
                            },
                            failure -> http.close());
        }
    }

    private static void turnAway(HttpServerRequest request, String edge, Verdict verdict) {
        if (verdict == Verdict.REFUSED) {
            String message = "the gateway does not accept this token for the edge " + edge;
            GatewayRequests.respond(request, 401, GatewayHttp.status(401, GatewayHttp.TOKEN_REFUSED, message));
        } else {
            GatewayRequests.unavailable(request, "the gateway cannot check the token just now");
        }
    }
}
