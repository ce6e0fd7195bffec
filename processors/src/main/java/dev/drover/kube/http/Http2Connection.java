package dev.drover.kube.http;

import dev.drover.core.DroverException;
import dev.drover.kube.auth.RefreshingToken;
import dev.drover.kube.auth.ServerUrl;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.impl.VertxInternal;
import java.net.SocketException;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The connections to one API server. All but {@link #start} and {@link #close} runs on the server's one event loop. */
final class Http2Connection implements AutoCloseable {
    private final HttpClients http;
    private final Context loop;
    private final ConnectionOptions options;
    private final FencingInterceptor gatekeeper;
    private final Optional<RefreshingToken> token;
    private final ServerWarnings warnings;
    private @Nullable HttpClient client;
    private long heardAt = System.nanoTime();
    private boolean isClosed;

    Http2Connection(
            HttpClients http,
            ConnectionOptions options,
            FencingInterceptor gatekeeper,
            Optional<RefreshingToken> token,
            ServerWarnings warnings) {
        this.http = http;
        this.warnings = warnings;
        // The public way gives each calling thread one loop, on which all the servers that it connects to would land.
        this.loop = ((VertxInternal) http.vertx()).createEventLoopContext();
        this.options = options;
        this.gatekeeper = gatekeeper;
        this.token = token;
    }

    Vertx vertx() {
        return http.vertx();
    }

    ServerUrl server() {
        return options.server();
    }

    /** Fails once Vert.x has been closed. */
    void start(Runnable task) {
        loop.runOnContext(unused -> task.run());
    }

    /** A request that has its connection and its headers, and has not been sent. */
    Future<HttpClientRequest> open(ApiRequest request, String uri) {
        return open(request, uri, 1);
    }

    /** A host's other addresses are tried if the first takes no connection. */
    private Future<HttpClientRequest> open(ApiRequest request, String uri, int attempt) {
        if (isClosed) {
            return Future.failedFuture(new DroverException("the connection has been closed"));
        }
        http.drainIfCertificateChanged();
        if (client == null) {
            client = http.create(options.options());
        }
        return client.request(new RequestOptions()
                        .setMethod(HttpMethod.valueOf(request.method()))
                        .setURI(uri))
                .map(opened -> addHeaders(opened, request))
                .recover(failure -> attempt < http.dialer().resolver().addressCount() && isUnreachable(failure)
                        ? open(request, uri, attempt + 1)
                        : Future.failedFuture(failure));
    }

    private static boolean isUnreachable(@Nullable Throwable failure) {
        return failure != null && (failure instanceof SocketException || isUnreachable(failure.getCause()));
    }

    private HttpClientRequest addHeaders(HttpClientRequest opened, ApiRequest request) {
        opened.headers().addAll(options.headers()).set("accept", request.accept());
        token.map(RefreshingToken::getToken)
                .filter(bearer -> !bearer.isEmpty())
                .ifPresent(bearer -> opened.putHeader("authorization", BearerTokenInterceptor.SCHEME + bearer));
        options.acceptedEncoding(request.path()).ifPresent(encoding -> opened.putHeader("accept-encoding", encoding));
        return request.body() == null ? opened : opened.putHeader("content-type", request.contentType());
    }

    /** The last step before a request is sent. It throws if that must not be. */
    void admit(ApiRequest request) {
        gatekeeper.admit(request.method());
    }

    /** Takes the head of an answer. */
    void answered(ApiRequest request, HttpClientResponse response) {
        heard();
        if (response.headers().contains("warning")) {
            warnings.heard(
                    options.toString(),
                    request.method(),
                    request.path(),
                    response.headers().getAll("warning"));
        }
        int code = response.statusCode();
        if (code == 429) {
            gatekeeper.throttle().heard(response.getHeader("Retry-After"), Instant.now());
        }
        token.ifPresent(each -> {
            String sent =
                    BearerTokenInterceptor.tokenIn(response.request().headers().get("authorization"));
            if (code == 401) {
                each.refused(sent);
            } else if (code < 300 || code == 404) {
                each.accepted(sent);
            }
        });
    }

    void heard() {
        heardAt = System.nanoTime();
    }

    /** Gives up the connections if nothing has come on any since then. Later requests would share their fate. */
    void hangUpIfSilentSince(long time) {
        if (heardAt - time < 0) {
            hangUp();
        }
    }

    private void hangUp() {
        heard(); // So that the requests which go with these connections do not take the next along.
        Optional.ofNullable(client).ifPresent(HttpClient::close);
        client = null;
    }

    @Override
    public void close() {
        start(() -> {
            isClosed = true;
            hangUp();
        });
    }
}
