package dev.drover.gateway.server;

import dev.drover.gateway.access.GatewayHttp;
import dev.drover.kube.VertxInternals;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServerRequest;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLPeerUnverifiedException;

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

    /** What the client presented in its TLS handshake. Nothing has verified it, but the client has its key. */
    static List<X509Certificate> clientCertificates(HttpServerRequest request) {
        try {
            return Stream.of(request.sslSession().getPeerCertificates())
                    .map(X509Certificate.class::cast)
                    .toList();
        } catch (SSLPeerUnverifiedException none) {
            return List.of();
        }
    }

    /** Says that the client should dial again, which is no refusal. */
    static void unavailable(HttpServerRequest request, String message) {
        fail(request, 503, message);
    }

    /** The reason in the Status is the code's usual one, such as {@code NotFound}. */
    static void fail(HttpServerRequest request, int code, String message) {
        String reason = HttpResponseStatus.valueOf(code).reasonPhrase().replace(" ", "");
        respond(request, code, GatewayHttp.status(code, reason, message));
    }

    static void respond(HttpServerRequest request, int code, String json) {
        if (code == 401) {
            request.response().putHeader("WWW-Authenticate", "Bearer");
        } else if (code == 503) {
            request.response().putHeader("Retry-After", "1");
        }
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
