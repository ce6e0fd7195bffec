package dev.drover.gateway.server;

import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.gateway.access.AgentAuthenticator;
import dev.drover.gateway.access.GatewayAccount;
import dev.drover.gateway.access.GatewayAddress;
import dev.drover.gateway.access.GatewayRequests;
import dev.drover.gateway.api.AgentSessions;
import dev.drover.kube.VertxInternals;
import dev.drover.state.ChangeEvent;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.WebSocketBase;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/**
 * The open connections of one term's agents, at most one for each edge. It ends a connection when the hub's cache stops
 * accepting its token. The gateway's event loops and the hub's watches call it.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class AgentConnections implements Consumer<ChangeEvent> {
    private final AgentSessions sessions;
    private final AgentAuthenticator authenticator;
    private final Map<String, Connection> byEdge = new ConcurrentHashMap<>();
    private volatile String announcement;
    private volatile boolean isClosed;

    AgentConnections(AgentSessions sessions, AgentAuthenticator authenticator, GatewayAddress address) {
        this.sessions = sessions;
        this.authenticator = authenticator;
        this.announcement = Json.write(address.toJson());
    }

    /** Hands an authenticated socket to the engine. Call it on the socket's event loop. */
    void open(String edge, String tokenHash, HttpConnection http, WebSocketBase socket) {
        Connection connection = new Connection(edge, tokenHash, http, socket, sessions.open(edge, socket));
        socket.closeHandler(closed -> connection.end());
        socket.exceptionHandler(failure -> connection.end());
        Connection earlier = byEdge.put(edge, connection);
        if (earlier != null) {
            earlier.end();
        }
        // A revocation or the end of the term may have come since the token was checked, and found no connection.
        if (isClosed || socket.isClosed() || !authenticator.isAcceptedInCache(edge, tokenHash)) {
            connection.end();
        } else {
            connection.announce();
        }
    }

    @Override
    public void accept(ChangeEvent event) {
        if (event instanceof ChangeEvent.OfObject changed && changed.type() == ChangeEvent.Type.CHANGED) {
            ObjectKey key = changed.key();
            Optional<String> edge = key.is(Kind.EDGE)
                    ? Optional.of(key.name())
                    : GatewayAccount.at(key).map(GatewayAccount::edge);
            edge.map(byEdge::get)
                    .filter(open -> !authenticator.isAcceptedInCache(open.edge, open.tokenHash))
                    .ifPresent(Connection::end);
        }
    }

    /** Tells every agent of the address, if it has changed. */
    void announce(GatewayAddress address) {
        String text = Json.write(address.toJson());
        if (!text.equals(announcement)) {
            announcement = text;
            byEdge.values().forEach(Connection::announce);
        }
    }

    void close() {
        isClosed = true;
        byEdge.values().forEach(Connection::end);
    }

    private final class Connection {
        private final String edge;
        private final String tokenHash;
        private final HttpConnection http;
        private final WebSocketBase socket;
        private final Runnable endSession;
        private final AtomicBoolean hasEnded = new AtomicBoolean();

        Connection(String edge, String tokenHash, HttpConnection http, WebSocketBase socket, Runnable endSession) {
            this.edge = edge;
            this.tokenHash = tokenHash;
            this.http = http;
            this.socket = socket;
            this.endSession = endSession;
        }

        /** Reads the text on the event loop, so that an older announcement cannot overtake a newer one. */
        void announce() {
            VertxInternals.handlerContext(http).executor().execute(() -> socket.writeFinalTextFrame(announcement));
        }

        /** Ends the session at once, since a peer need not answer the closing handshake. */
        void end() {
            if (hasEnded.compareAndSet(false, true)) {
                byEdge.remove(edge, this);
                endSession.run();
                GatewayRequests.disconnect(http);
            }
        }
    }
}
