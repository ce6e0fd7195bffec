package dev.drover.kube.http;

import dev.drover.core.DroverException;
import dev.drover.kube.auth.RefreshingToken;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.vertx.core.MultiMap;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Does what every request to one API server needs: it adds the credentials, stops a write at the {@link LeaderFence},
 * and records a 401, a 429 and warnings. {@link ApiConnection} calls it for Drover's own requests, and fabric8 for
 * those of Camel's Kubernetes components, which users' routes can make.
 */
record RequestInterceptor(
        ConnectionOptions options,
        Optional<RefreshingToken> token,
        BooleanSupplier mayWrite,
        RetryAfterThrottle throttle,
        ServerWarnings warnings)
        implements Interceptor {
    private static final String AUTHORIZATION = "authorization";
    private static final String BEARER = "Bearer ";

    /** For reads on behalf of others, whose 429s and warnings are not Drover's own. */
    RequestInterceptor forPacedReads() {
        ServerWarnings ignored = new ServerWarnings();
        ignored.sendTo(line -> {});
        return new RequestInterceptor(
                options.forPacedReads(), token, mayWrite, new RetryAfterThrottle(System::nanoTime), ignored);
    }

    /** The Authorization header of a refreshed token. Empty too if an exec plugin gives only a client certificate. */
    Optional<String> authorization() {
        return token.map(RefreshingToken::getToken)
                .filter(bearer -> !bearer.isEmpty())
                .map(BEARER::concat);
    }

    /** Throws if the request is a write that must not be sent. This is the last step before sending. */
    void checkFence(String method) {
        if (!method.equals("GET") && !mayWrite.getAsBoolean()) {
            throw new DroverException("this process no longer holds the Lease");
        }
    }

    /** Records a response's status, given the request's Authorization header and the response's Retry-After. */
    void recordStatus(int code, @Nullable String authorization, @Nullable String retryAfter) {
        if (code == 429) {
            throttle.recordRetryAfter(retryAfter, Instant.now());
        }
        token.ifPresent(each -> {
            String sent = authorization != null && authorization.startsWith(BEARER)
                    ? authorization.substring(BEARER.length())
                    : "";
            if (code == 401) {
                each.onRejected(sent);
            } else if (code < 300 || code == 404) {
                each.onAccepted(sent);
            }
        });
    }

    void recordWarnings(String method, String path, List<String> headers) {
        warnings.record(options.toString(), method, path, headers);
    }

    @Override
    public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
        MultiMap headers = options.headers();
        for (String name : headers.names()) {
            if (!name.equals("user-agent")) { // fabric8 sends the user agent of its own Config.
                builder.setHeader(name, headers.get(name));
                headers.getAll(name).stream().skip(1).forEach(more -> builder.header(name, more));
            }
        }
        options.acceptedEncoding(request.uri().toString())
                .ifPresent(encoding -> builder.setHeader("accept-encoding", encoding));
        authorization().ifPresent(value -> builder.setHeader(AUTHORIZATION, value));
        checkFence(request.method());
    }

    @Override
    public void after(
            HttpRequest request, HttpResponse<?> response, AsyncBody.@Nullable Consumer<List<ByteBuffer>> reader) {
        String path = request.uri().getRawPath();
        String prefix = options.server().path();
        String apiPath = path.startsWith(prefix) ? path.substring(prefix.length()) : path;
        recordWarnings(request.method(), apiPath, response.headers("Warning"));
        if (response.isSuccessful()) {
            recordStatus(response.code(), response.request().header(AUTHORIZATION), null);
        }
    }

    /** Asks for no retry: fabric8's would bypass the fence, and can pick the connection that it has just reset. */
    @Override
    public CompletableFuture<Boolean> afterFailure(BasicBuilder builder, HttpResponse<?> response, RequestTags tags) {
        recordStatus(response.code(), response.request().header(AUTHORIZATION), response.header("Retry-After"));
        return CompletableFuture.completedFuture(false);
    }
}
