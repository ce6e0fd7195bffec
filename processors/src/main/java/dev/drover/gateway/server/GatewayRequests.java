package dev.drover.gateway.server;

import dev.drover.gateway.access.GatewayHttp;
import dev.drover.kube.VertxInternals;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServerRequest;
import java.util.Optional;

/** Reads the credentials of a request to the gateway, and writes its short responses. Each ends its connection. */
@SuppressWarnings("FutureReturnValueIgnored")
final class GatewayRequests {
    private static final String BEARER = "Bearer ";

    private GatewayRequests() {}

    static Optional<String> bearerToken(HttpServerRequest request) {
        return Optional.ofNullable(request.getHeader("Authorization"))
                .filter(header -> header.regionMatches(true, 0, BEARER, 0, BEARER.length()))
                .map(header -> header.substring(BEARER.length()).strip())
                .filter(token -> !token.isEmpty());
    }

    /** Says that the client should dial again, which is no refusal. */
    static void unavailable(HttpServerRequest request, String message) {
        request.response().putHeader("Retry-After", "1");
        fail(request, 503, "ServiceUnavailable", message);
    }

    static void fail(HttpServerRequest request, int code, String reason, String message) {
        if (code == 401) {
            request.response().putHeader("WWW-Authenticate", "Bearer");
        }
        respond(request, code, GatewayHttp.status(code, reason, message));
    }

    static void respond(HttpServerRequest request, int code, String json) {
        request.response()
                .setStatusCode(code)
                .putHeader("Content-Type", "application/json")
                .putHeader("Cache-Control", "no-store")
                .putHeader("Connection", "close")
                .end(json + "\n")
                .onComplete(written -> disconnect(request.connection()));
    }

    /** Closes a connection without waiting for a peer that has stopped reading. Any thread may call it. */
    static void disconnect(HttpConnection connection) {
        VertxInternals.handlerContext(connection).channel().close();
    }
}
