package dev.drover.gateway.access;

import dev.drover.kube.VertxInternals;
import io.netty.channel.Channel;
import io.netty.util.AttributeKey;
import io.vertx.core.Future;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServerRequest;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.net.ssl.SSLPeerUnverifiedException;

/** Reads the credentials of a request to the gateway, and writes its short responses. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class GatewayRequests {
    private static final String BEARER = "Bearer ";
    private static final AttributeKey<ScheduledFuture<?>> IDLE_TIMER = AttributeKey.valueOf("drover.idle");

    private GatewayRequests() {}

    public static Optional<String> bearerToken(HttpServerRequest request) {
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
    public static void unavailable(HttpServerRequest request, String message) {
        fail(request, 503, message);
    }

    public static void fail(HttpServerRequest request, int code, String message) {
        respond(request, code, GatewayHttp.status(code, message));
    }

    /** Ends the connection after the response. */
    public static void respond(HttpServerRequest request, int code, String json) {
        request.response().putHeader("Connection", "close");
        respondAndStay(request, code, json).onComplete(written -> disconnect(request.connection()));
    }

    /** Leaves the connection open for the caller's next request. */
    public static Future<Void> respondAndStay(HttpServerRequest request, int code, String json) {
        if (code == 401) {
            request.response().putHeader("WWW-Authenticate", "Bearer");
        } else if (code == 429 || code == 503) {
            request.response().putHeader("Retry-After", "1");
        }
        return request.response()
                .setStatusCode(code)
                .putHeader("Content-Type", "application/json")
                .putHeader("Cache-Control", "no-store")
                .end(json + "\n");
    }

    /** Closes a connection unless {@link #markBusy} is called for it in time. Call both on its event loop. */
    public static void closeWhenIdle(HttpConnection connection, Duration limit) {
        markBusy(connection);
        Channel channel = VertxInternals.handlerContext(connection).channel();
        Runnable close = channel::close;
        channel.attr(IDLE_TIMER).set(channel.eventLoop().schedule(close, limit.toMillis(), TimeUnit.MILLISECONDS));
    }

    public static void markBusy(HttpConnection connection) {
        Channel channel = VertxInternals.handlerContext(connection).channel();
        Optional.ofNullable(channel.attr(IDLE_TIMER).getAndSet(null)).ifPresent(timer -> timer.cancel(false));
    }

    /** Closes a connection without waiting for a peer that has stopped reading. Any thread may call it. */
    public static void disconnect(HttpConnection connection) {
        VertxInternals.handlerContext(connection).channel().close();
    }
}
