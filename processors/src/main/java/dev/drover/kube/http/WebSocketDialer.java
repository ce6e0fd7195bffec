package dev.drover.kube.http;

import dev.drover.kube.ApiResponse;
import dev.drover.kube.RequestFailedException;
import dev.drover.kube.VertxInternals;
import dev.drover.kube.auth.RestConfig;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.UpgradeRejectedException;
import io.vertx.core.http.WebSocket;
import io.vertx.core.http.WebSocketBase;
import io.vertx.core.http.WebSocketConnectOptions;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Opens WebSockets to one server, with the proxy, the TLS settings and the token that a {@link KubeClient} of it would
 * use. Any thread may call it. The sockets share one event loop, on which the fields are used.
 */
@SuppressWarnings("FutureReturnValueIgnored")
public final class WebSocketDialer implements AutoCloseable {
    /** A server that paces its handshakes may let one wait for 20 s. */
    private static final Duration HANDSHAKE_TIMEOUT = Duration.ofSeconds(30);

    /** Each step has a shorter limit, but Vert.x ends no dial whose upgrade request it could not build. */
    private static final Duration DIAL_TIMEOUT = Duration.ofSeconds(90);

    private static final int CLOSING_SECONDS = 2;

    private final VertxClientFactory http;
    private final RestConfig config;
    private final int frameBytes;
    private final Context loop;
    private @Nullable HttpClient client;

    WebSocketDialer(VertxClientFactory http, RestConfig config, int frameBytes) {
        this.http = http;
        this.config = config;
        this.frameBytes = frameBytes;
        this.loop = VertxInternals.nextEventLoop(http.vertx());
    }

    /**
     * Dials once. The result completes on the socket's event loop, before any frame is handled. If the server answers
     * with another status than 101, it fails with a {@link RequestFailedException}.
     *
     * @param path follows the path of the server's URL
     * @param onText takes the socket's text messages
     */
    public CompletableFuture<WebSocketBase> dial(String path, Consumer<String> onText) {
        CompletableFuture<WebSocketBase> result = new CompletableFuture<>();
        loop.runOnContext(unused -> Future.succeededFuture(path)
                .compose(same -> connect(path, 1))
                .onComplete(
                        socket -> handOver(socket, onText, result),
                        failure -> result.completeExceptionally(translate(failure))));
        return result.orTimeout(DIAL_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
    }

    /** Without an exception handler, Vert.x would log the end of a connection as an error. */
    private static void handOver(WebSocket socket, Consumer<String> onText, CompletableFuture<WebSocketBase> result) {
        if (!result.complete(socket.exceptionHandler(failure -> socket.close()).textMessageHandler(onText::accept))) {
            socket.close();
        }
    }

    /** Tries a host's other addresses if the first refuses the connection. */
    @SuppressWarnings("deprecation") // Vert.x's WebSocketClient cannot be given the options of an HttpClient.
    private Future<WebSocket> connect(String path, int attempt) {
        if (client == null) {
            client = http.create(ConnectionOptions.http1Options(config)
                    .setDecompressionSupported(false)
                    .setSslHandshakeTimeout(HANDSHAKE_TIMEOUT.toSeconds())
                    .setWebSocketClosingTimeout(CLOSING_SECONDS)
                    .setMaxWebSocketFrameSize(frameBytes)
                    .setMaxWebSocketMessageSize(frameBytes));
        }
        WebSocketConnectOptions request = new WebSocketConnectOptions()
                .setHost(config.server().bracketedHost())
                .setPort(config.server().port())
                .setURI(config.server().path() + path)
                .setAllowOriginHeader(false)
                .setHeaders(ConnectionOptions.of(config).headers())
                .setIdleTimeout(HANDSHAKE_TIMEOUT.toMillis());
        config.token().ifPresent(token -> request.putHeader("authorization", "Bearer " + token.getToken()));
        return client.webSocket(request)
                .recover(failure ->
                        attempt < http.dialer().resolver().addressCount() && ApiConnection.isUnreachable(failure)
                                ? connect(path, attempt + 1)
                                : Future.failedFuture(failure));
    }

    private static Throwable translate(Throwable failure) {
        if (failure instanceof UpgradeRejectedException rejected) {
            String body = rejected.getBody() == null ? "" : rejected.getBody().toString();
            return new RequestFailedException(new ApiResponse(rejected.getStatus(), body));
        }
        return failure;
    }

    /** Also closes the sockets that it has opened. */
    @Override
    public void close() {
        loop.runOnContext(unused -> Optional.ofNullable(client).ifPresent(HttpClient::close));
    }
}
