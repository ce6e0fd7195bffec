package dev.drover.kube.http;

import dev.drover.core.DroverException;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.VertxInternals;
import dev.drover.kube.auth.ServerUrl;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import java.net.SocketException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Opens requests on the HTTP connections to one API server, and drops the connections when they go silent. Every method
 * but {@link #runOnLoop} and {@link #close} runs on this server's one event loop, so no lock is needed.
 */
final class ApiConnection implements AutoCloseable {
    private final VertxClientFactory http;
    private final Context loop;
    private final ConnectionOptions options;
    private final RequestInterceptor interceptor;
    private @Nullable HttpClient client;
    private long lastActivityAt = System.nanoTime();
    private boolean isClosed;

    ApiConnection(VertxClientFactory http, RequestInterceptor interceptor) {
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

    /** Throws once Vert.x has been closed. */
    void runOnLoop(Runnable task) {
        loop.runOnContext(unused -> task.run());
    }

    /** A request that has its connection and its headers, and has not been sent. */
    Future<HttpClientRequest> open(ApiRequest request, String uri) {
        return open(request, uri, 1);
    }

    /** Tries a host's other addresses if the first refuses the connection. */
    private Future<HttpClientRequest> open(ApiRequest request, String uri, int attempt) {
        if (isClosed) {
            return Future.failedFuture(new DroverException("the connection has been closed"));
        }
        http.drainIfCertificateChanged();
        if (client == null) {
            client = http.create(options.options());
        }
        HttpMethod method = HttpMethod.valueOf(request.method());
        return client.request(new RequestOptions().setMethod(method).setURI(uri))
                .map(opened -> addHeaders(opened, request))
                .recover(failure -> attempt < http.dialer().resolver().addressCount() && isUnreachable(failure)
                        ? open(request, uri, attempt + 1)
                        : Future.failedFuture(failure));
    }

    static boolean isUnreachable(@Nullable Throwable failure) {
        return failure != null && (failure instanceof SocketException || isUnreachable(failure.getCause()));
    }

    private HttpClientRequest addHeaders(HttpClientRequest opened, ApiRequest request) {
        opened.headers().addAll(options.headers()).set("accept", request.accept());
        request.user().ifPresent(user -> impersonate(opened.headers(), user));
        interceptor.authorization().ifPresent(value -> opened.putHeader("authorization", value));
        options.acceptedEncoding(request.path()).ifPresent(encoding -> opened.putHeader("accept-encoding", encoding));
        return request.body() == null ? opened : opened.putHeader("content-type", request.contentType());
    }

    /** The groups and other attributes that a kubeconfig impersonates would add their rights to the user's. */
    private static void impersonate(MultiMap headers, String user) {
        List.copyOf(headers.names()).stream()
                .filter(name -> name.startsWith("impersonate-"))
                .forEach(headers::remove);
        headers.set("impersonate-user", user);
    }

    void checkFence(ApiRequest request) {
        interceptor.checkFence(request.method());
    }

    void onResponse(ApiRequest request, HttpClientResponse response) {
        markActivity();
        MultiMap headers = response.headers();
        if (headers.contains("warning")) {
            interceptor.recordWarnings(request.method(), request.path(), headers.getAll("warning"));
        }
        String authorization = response.request().headers().get("authorization");
        interceptor.recordStatus(response.statusCode(), authorization, response.getHeader("Retry-After"));
    }

    void markActivity() {
        lastActivityAt = System.nanoTime();
    }

    /** Drops the connections if none has received anything since the given time. Later requests would hang too. */
    void disconnectIfSilentSince(long time) {
        if (lastActivityAt - time < 0) {
            disconnect();
        }
    }

    private void disconnect() {
        markActivity(); // So that requests which fail with these connections do not also drop the next ones.
        Optional.ofNullable(client).ifPresent(HttpClient::close);
        client = null;
    }

    @Override
    public void close() {
        runOnLoop(() -> {
            isClosed = true;
            disconnect();
        });
    }
}
