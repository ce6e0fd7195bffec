package dev.drover.gateway.api;

import io.vertx.core.http.WebSocketBase;
import java.util.concurrent.CompletableFuture;

/** Opens an agent's WebSocket to the gateway. */
@FunctionalInterface
public interface GatewayDialer {

    /**
     * Dials once. The caller sets the socket's frame handler, close handler and exception handler, and speaks first.
     * The future fails with a {@code RequestFailedException} if the gateway has answered with an HTTP status.
     */
    CompletableFuture<WebSocketBase> dial();
}
