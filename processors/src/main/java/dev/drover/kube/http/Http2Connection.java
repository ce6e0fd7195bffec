package dev.drover.kube.http;

import dev.drover.core.DroverException;
import dev.drover.kube.VertxInternals;
import dev.drover.kube.auth.ServerUrl;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import java.net.SocketException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The connections to one API server. All but {@link #start} and {@link #close} runs on the server's one event loop. */
final class Http2Connection implements AutoCloseable {
    private final HttpClients http;
    private final Context loop;
    private final ConnectionOptions options;
    private final RequestInterceptor interceptor;
    private @Nullable HttpClient client;
    private long heardAt = System.nanoTime();
    private boolean isClosed;

    Http2Connection(HttpClients http, RequestInterceptor interceptor) {
        this.http = http;
        this.loop = VertxInternals.nextEventLoop(http.vertx());
        this.options = interceptor.options();
        this.interceptor = interceptor;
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
        interceptor.authorization().ifPresent(value -> opened.putHeader("authorization", value));
        options.acceptedEncoding(request.path()).ifPresent(encoding -> opened.putHeader("accept-encoding", encoding));
        return request.body() == null ? opened : opened.putHeader("content-type", request.contentType());
    }

    /** The last step before a request is sent. It throws if that must not be. */
    void admit(ApiRequest request) {
        interceptor.checkFence(request.method());
    }

    /** Takes the head of an answer. */
    void answered(ApiRequest request, HttpClientResponse response) {
        heard();
        if (response.headers().contains("warning")) {
            interceptor.recordWarnings(
                    request.method(), request.path(), response.headers().getAll("warning"));
        }
        String authorization = response.request().headers().get("authorization");
        interceptor.recordStatus(response.statusCode(), authorization, response.getHeader("Retry-After"));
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
