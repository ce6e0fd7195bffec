package dev.drover.gateway.api;

import io.vertx.core.http.WebSocketBase;
import java.util.Optional;

/** What the gateway's listener asks of the leader's engine. Event loops call it, so no method but the last blocks. */
public interface AgentSessions {

    /** Whether the engine has caught up with the agents that it has admitted, and so can take another. */
    boolean hasCapacity();

    /**
     * Serves an authenticated agent. The session sets the socket's frame handler and sends binary frames. It leaves the
     * close handler and the text messages to the caller.
     *
     * @return what the caller must run when the socket has closed
     */
    Runnable open(String edge, WebSocketBase socket);

    /** An edge's orders and reports, for {@code drover plan}. They may hold Secrets. Empty for any other edge. */
    Optional<byte[]> snapshot(String edge);
}
