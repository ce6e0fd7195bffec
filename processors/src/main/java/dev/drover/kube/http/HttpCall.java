package dev.drover.kube.http;

import dev.drover.core.DroverException;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.UnexpectedFailureLog;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpClosedException;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.http.StreamResetException;
import java.io.ByteArrayOutputStream;
import java.net.SocketException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Carries out one HTTP request, with its retries, redirects and timeout. It runs on its server's event loop, and
 * completes exactly once. A write is sent again only if the server has certainly not processed it.
 */
public final class HttpCall {
    /** Far above any decompressed response but a watch: objects have a few MiB at most, and lists come in pages. */
    public static final int MAX_RESPONSE_BYTES = 1 << 30;

    private static final int REFUSED_STREAM = 7;
    private static final int CANCEL = 8;
    private static final int MAX_ATTEMPTS = 10;

    /** Consumes a successful response as it arrives, on the event loop. If the reader throws, the transfer ends. */
    public interface Reader {
        /** Called on a 200. Returns whether the server may from then on be silent without limit, as in a watch. */
        boolean onStart();

        void onChunk(byte[] bytes);
    }

    private final ApiConnection connection;
    private final ApiRequest request;
    private final @Nullable Reader reader;
    private final CompletableFuture<ApiResponse> result = new CompletableFuture<>();
    private final ByteArrayOutputStream body = new ByteArrayOutputStream(0);
    private String uri;
    private @Nullable HttpClientRequest sent;
    private long timer = -1;
    private long lastProgressAt;
    private long bytesLeft = MAX_RESPONSE_BYTES;
    private int attempts;
    /** The id of the HTTP/2 stream whose response has yet to begin; 0 at any other time. */
    private int awaitedStream;

    private boolean hasResponse;
    private boolean hasLostConnection;
    private boolean isPaused;

    private HttpCall(ApiConnection connection, ApiRequest request, @Nullable Reader reader) {
        this.connection = connection;
        this.request = request;
        this.reader = reader;
        this.uri = connection.server().path() + request.path();
    }

    /**
     * The result never fails. With a reader, a successful response has no body, and the request's timeout limits each
     * silence and not the whole transfer. Completing the result from outside ends the transfer.
     */
    static CompletableFuture<ApiResponse> start(ApiConnection connection, ApiRequest request, @Nullable Reader reader) {
        HttpCall call = new HttpCall(connection, request, reader);
        try {
            connection.runOnLoop(call::open);
        } catch (RejectedExecutionException closed) {
            call.result.complete(ApiResponse.noResponse(new DroverException("Drover is stopping")));
        }
        return call.result;
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void open() {
        lastProgressAt = System.nanoTime();
        scheduleTimeout(request.timeout().toMillis());
        attempt();
        if (reader != null) {
            result.whenComplete((done, failure) -> connection.runOnLoop(this::release));
        }
    }

    private void attempt() {
        attempts++;
        awaitedStream = 0;
        hasResponse = false;
        if (!result.isDone()) {
            guarded(() -> connection
                    .open(request, uri)
                    .onSuccess(http -> guarded(() -> send(http)))
                    .onFailure(this::onOpenFailure));
        }
    }

    /** A connection can close while a request waits in the pool for it. Nothing has been sent then. */
    private void onOpenFailure(Throwable cause) {
        if (cause instanceof HttpClosedException && attempts < MAX_ATTEMPTS) {
            retry(1);
        } else {
            end(ApiResponse.unsent(cause));
        }
    }

    private void send(HttpClientRequest http) {
        sent = http;
        http.exceptionHandler(cause -> onFailure(http, cause))
                .response()
                .onSuccess(response -> guarded(() -> receive(response)))
                .onFailure(cause -> onFailure(http, cause));
        if (result.isDone()) {
            release();
        } else if (attempts < MAX_ATTEMPTS && !ConnectionMonitor.takesRequests(http.connection())) {
            retry(1);
        } else {
            connection.checkFence(request);
            if (request.body() == null) {
                http.end();
            } else {
                http.end(Buffer.buffer(request.body().getBytes(StandardCharsets.UTF_8)));
            }
            if (isCurrent(http) && http.version() == HttpVersion.HTTP_2) {
                awaitedStream = http.streamId();
            }
        }
    }

    /** An abandoned attempt can still report failures, which must be ignored. */
    @SuppressWarnings("ReferenceEquality")
    private boolean isCurrent(HttpClientRequest http) {
        return sent == http;
    }

    private void onFailure(HttpClientRequest http, Throwable cause) {
        if (!isCurrent(http)) {
            return;
        }
        boolean mayRetry = !hasResponse && attempts < MAX_ATTEMPTS;
        boolean isConnectionLoss = cause instanceof HttpClosedException || cause instanceof SocketException;
        if (mayRetry && isUnprocessed(http, cause)) {
            retry(1);
        } else if (mayRetry && request.isRead() && !hasLostConnection && isConnectionLoss) {
            // A load balancer can close an idle connection just as a request is sent on it.
            hasLostConnection = true;
            retry(1);
        } else {
            fail(cause);
        }
    }

    /** HTTP/2 guarantees that a refused stream is unprocessed, as is any after the last that a GOAWAY names. */
    private boolean isUnprocessed(HttpClientRequest http, Throwable cause) {
        return (cause instanceof StreamResetException reset && reset.getCode() == REFUSED_STREAM)
                || ConnectionMonitor.http2(http.connection())
                        .filter(state -> state.goAwayReceived()
                                && awaitedStream > state.local().lastStreamKnownByPeer())
                        .isPresent();
    }

    private void retry(long afterMillis) {
        abandon();
        body.reset();
        connection.vertx().setTimer(afterMillis, unused -> attempt());
    }

    private void receive(HttpClientResponse response) {
        HttpClientRequest http = response.request();
        Reader streaming = response.statusCode() == 200 ? reader : null;
        hasResponse = true;
        response.exceptionHandler(cause -> onFailure(http, cause))
                .handler(chunk -> guarded(() -> take(response, chunk.getBytes(), streaming)))
                .endHandler(unused -> guarded(() -> finish(response)));
        connection.onResponse(request, response);
        if (streaming instanceof PacedReader paced) {
            bytesLeft = Long.MAX_VALUE;
            paced.onContentType(Objects.requireNonNullElse(response.getHeader("Content-Type"), ""));
        }
        if (streaming != null && streaming.onStart()) {
            bytesLeft = Long.MAX_VALUE;
            connection.vertx().cancelTimer(timer);
        }
    }

    /** A read is repeated after a 5xx with Retry-After, if its time allows. A 429 pauses the whole client instead. */
    private void finish(HttpClientResponse response) {
        sent = null;
        if (RedirectRules.isRedirect(request.path(), response.statusCode()) && attempts < MAX_ATTEMPTS) {
            String location = Objects.requireNonNullElse(response.getHeader("Location"), "");
            uri = RedirectRules.target(connection.server(), request.method(), response.statusCode(), location);
            retry(1);
            return;
        }
        String retryAfter = response.statusCode() >= 500 ? response.getHeader("Retry-After") : null;
        if (retryAfter != null && request.isRead() && attempts < MAX_ATTEMPTS) {
            Duration pause = RetryAfterThrottle.pause(retryAfter, Instant.now());
            if (pause.toMillis() < millisLeft() / 2) {
                retry(pause.toMillis());
                return;
            }
        }
        end(new ApiResponse(response.statusCode(), body.toString(StandardCharsets.UTF_8)));
    }

    private void take(HttpClientResponse response, byte[] bytes, @Nullable Reader streaming) {
        connection.markActivity();
        if (result.isDone()) {
            return;
        }
        bytesLeft -= bytes.length;
        if (bytesLeft < 0) {
            throw new DroverException("the server's answer is larger than 1 GiB");
        }
        if (streaming == null) {
            body.writeBytes(bytes);
        } else {
            lastProgressAt = System.nanoTime();
            streaming.onChunk(bytes);
        }
        if (streaming instanceof PacedReader paced) {
            pauseUntil(response, paced.capacity());
        } else if (reader instanceof PacedReader && body.size() > PacedReader.MAX_ERROR_BYTES) {
            throw new DroverException("the server's error message is larger than 1 MiB");
        }
    }

    /** The time for which a reader keeps the server waiting is no silence of the server's. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private void pauseUntil(HttpClientResponse response, CompletableFuture<?> capacity) {
        if (!capacity.isDone()) {
            isPaused = true;
            response.pause();
            capacity.whenComplete((done, failure) -> connection.runOnLoop(() -> {
                isPaused = false;
                lastProgressAt = System.nanoTime();
                response.resume();
            }));
        }
    }

    /** Ends the call if the step throws. Vert.x would go on with the next chunk, and a watch would lose an event. */
    private void guarded(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException | Error e) {
            fail(UnexpectedFailureLog.report(e, request));
        }
    }

    private long millisLeft() {
        return request.timeout()
                .minusNanos(isPaused ? 0 : System.nanoTime() - lastProgressAt)
                .toMillis();
    }

    private void scheduleTimeout(long millis) {
        timer = connection.vertx().setTimer(Math.max(1, millis), unused -> {
            long left = millisLeft();
            if (left > 0) {
                scheduleTimeout(left);
            } else {
                Optional.ofNullable(sent).map(HttpClientRequest::connection).ifPresent(ConnectionMonitor::suspect);
                fail(new TimeoutException());
                connection.disconnectIfSilentSince(lastProgressAt);
            }
        });
    }

    private void fail(Throwable cause) {
        end(ApiResponse.noResponse(cause));
    }

    private void end(ApiResponse response) {
        result.complete(response);
        release();
    }

    private void release() {
        connection.vertx().cancelTimer(timer);
        abandon();
    }

    /** With HTTP/1.1, abandoning a request closes its connection. */
    private void abandon() {
        HttpClientRequest unfinished = sent;
        sent = null;
        if (unfinished != null) {
            unfinished.reset(CANCEL);
        }
    }
}
