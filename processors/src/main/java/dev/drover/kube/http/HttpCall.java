package dev.drover.kube.http;

import dev.drover.core.DroverException;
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
 * One request and its answer. It ends exactly once, on its server's event loop, and within its time. A write is sent
 * again only if the server has certainly not processed it.
 */
public final class HttpCall {
    /** Far above any answer but a watch, once decompressed: objects have a few MiB at most, and lists come in pages. */
    public static final int LARGEST = 1 << 30;

    private static final int REFUSED_STREAM = 7;
    private static final int CANCEL = 8;
    private static final int MOST_ATTEMPTS = 10;

    /** Takes a successful answer as it comes, on the event loop. If it throws, the transfer ends. */
    public interface Reader {
        /** The server has agreed. Says whether it may now be silent for as long as it likes, as for a watch. */
        boolean begin();

        void take(byte[] bytes);
    }

    private final Http2Connection connection;
    private final ApiRequest request;
    private final @Nullable Reader reader;
    private final CompletableFuture<ApiResponse> reply = new CompletableFuture<>();
    private final ByteArrayOutputStream body = new ByteArrayOutputStream(0);
    private String uri;
    private @Nullable HttpClientRequest sent;
    private long timer = -1;
    private long movedAt;
    private long room = LARGEST;
    private int attempts;
    /** That of the HTTP/2 stream whose answer has yet to begin; 0 at any other time. */
    private int awaitedStream;

    private boolean isAnswered;
    private boolean hasLostConnection;

    private HttpCall(Http2Connection connection, ApiRequest request, @Nullable Reader reader) {
        this.connection = connection;
        this.request = request;
        this.reader = reader;
        this.uri = connection.server().path() + request.path();
    }

    /**
     * The result never fails. With a reader, a successful reply has no body, and the request's time limits each silence
     * and not the whole. Completing the result from outside ends the transfer.
     */
    static CompletableFuture<ApiResponse> start(
            Http2Connection connection, ApiRequest request, @Nullable Reader reader) {
        HttpCall call = new HttpCall(connection, request, reader);
        try {
            connection.start(call::open);
        } catch (RejectedExecutionException closed) {
            call.reply.complete(ApiResponse.unanswered(new DroverException("Drover is stopping")));
        }
        return call.reply;
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void open() {
        movedAt = System.nanoTime();
        checkIn(request.timeout().toMillis());
        attempt();
        if (reader != null) {
            reply.whenComplete((done, failure) -> connection.start(this::release));
        }
    }

    private void attempt() {
        attempts++;
        awaitedStream = 0;
        isAnswered = false;
        if (!reply.isDone()) {
            guarded(() -> connection
                    .open(request, uri)
                    .onSuccess(http -> guarded(() -> send(http)))
                    .onFailure(this::notOpened));
        }
    }

    /** A connection can close while a request waits in the pool for it. Nothing has been sent then. */
    private void notOpened(Throwable cause) {
        if (cause instanceof HttpClosedException && attempts < MOST_ATTEMPTS) {
            again(1);
        } else {
            end(ApiResponse.unsent(cause));
        }
    }

    private void send(HttpClientRequest http) {
        sent = http;
        http.exceptionHandler(cause -> broke(http, cause))
                .response()
                .onSuccess(response -> guarded(() -> receive(response)))
                .onFailure(cause -> broke(http, cause));
        if (reply.isDone()) {
            release();
        } else if (attempts < MOST_ATTEMPTS && !ConnectionMonitor.takesRequests(http.connection())) {
            again(1);
        } else {
            connection.admit(request);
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

    /** An attempt that was given up can still report failures. */
    @SuppressWarnings("ReferenceEquality")
    private boolean isCurrent(HttpClientRequest http) {
        return sent == http;
    }

    private void broke(HttpClientRequest http, Throwable cause) {
        if (!isCurrent(http)) {
            return;
        }
        if (isAnswered || attempts >= MOST_ATTEMPTS) {
            fail(cause);
        } else if (isUnprocessed(http, cause)) {
            again(1);
        } else if (isRead() && !hasLostConnection && isConnectionLoss(cause)) {
            // A load balancer can close an idle connection just as a request sets out on it.
            hasLostConnection = true;
            again(1);
        } else {
            fail(cause);
        }
    }

    /** HTTP/2 promises this of a refused stream, and of those after the last one that a GOAWAY names. */
    private boolean isUnprocessed(HttpClientRequest http, Throwable cause) {
        return (cause instanceof StreamResetException reset && reset.getCode() == REFUSED_STREAM)
                || ConnectionMonitor.http2(http.connection())
                        .filter(state -> state.goAwayReceived()
                                && awaitedStream > state.local().lastStreamKnownByPeer())
                        .isPresent();
    }

    private static boolean isConnectionLoss(Throwable cause) {
        return cause instanceof HttpClosedException || cause instanceof SocketException;
    }

    private boolean isRead() {
        return request.method().equals("GET");
    }

    private void again(long afterMillis) {
        abandon();
        body.reset();
        connection.vertx().setTimer(afterMillis, unused -> attempt());
    }

    private void receive(HttpClientResponse response) {
        HttpClientRequest http = response.request();
        Reader streaming = response.statusCode() == 200 ? reader : null;
        isAnswered = true;
        response.exceptionHandler(cause -> broke(http, cause))
                .handler(chunk -> guarded(() -> take(chunk.getBytes(), streaming)))
                .endHandler(unused -> guarded(() -> finish(response)));
        connection.answered(request, response);
        if (streaming != null && streaming.begin()) {
            room = Long.MAX_VALUE;
            connection.vertx().cancelTimer(timer);
        }
    }

    /** A read is repeated after a 5xx with Retry-After, if its time allows. A 429 pauses the whole client instead. */
    private void finish(HttpClientResponse response) {
        sent = null;
        if (RedirectRules.isMove(request.path(), response.statusCode()) && attempts < MOST_ATTEMPTS) {
            String location = Objects.requireNonNullElse(response.getHeader("Location"), "");
            uri = RedirectRules.target(connection.server(), request.method(), response.statusCode(), location);
            again(1);
            return;
        }
        String retryAfter = response.statusCode() >= 500 ? response.getHeader("Retry-After") : null;
        if (retryAfter != null && isRead() && attempts < MOST_ATTEMPTS) {
            Duration pause = RetryAfterThrottle.pause(retryAfter, Instant.now());
            if (pause.toMillis() < millisLeft() / 2) {
                again(pause.toMillis());
                return;
            }
        }
        end(new ApiResponse(response.statusCode(), body.toString(StandardCharsets.UTF_8)));
    }

    private void take(byte[] bytes, @Nullable Reader streaming) {
        connection.heard();
        if (reply.isDone()) {
            return;
        }
        room -= bytes.length;
        if (room < 0) {
            throw new DroverException("the server's answer is larger than 1 GiB");
        }
        if (streaming == null) {
            body.writeBytes(bytes);
        } else {
            movedAt = System.nanoTime();
            streaming.take(bytes);
        }
    }

    /** Vert.x would go on with the next chunk, and a watch would have lost an event. */
    private void guarded(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException | Error e) {
            fail(UnexpectedFailureLog.report(e, request));
        }
    }

    private long millisLeft() {
        return request.timeout().minusNanos(System.nanoTime() - movedAt).toMillis();
    }

    private void checkIn(long millis) {
        timer = connection.vertx().setTimer(Math.max(1, millis), unused -> {
            long left = millisLeft();
            if (left > 0) {
                checkIn(left);
            } else {
                Optional.ofNullable(sent).map(HttpClientRequest::connection).ifPresent(ConnectionMonitor::suspect);
                fail(new TimeoutException());
                connection.hangUpIfSilentSince(movedAt);
            }
        });
    }

    private void fail(Throwable cause) {
        end(ApiResponse.unanswered(cause));
    }

    private void end(ApiResponse result) {
        reply.complete(result);
        release();
    }

    private void release() {
        connection.vertx().cancelTimer(timer);
        abandon();
    }

    /** With HTTP/1.1, giving up a request closes its connection. */
    private void abandon() {
        HttpClientRequest unfinished = sent;
        sent = null;
        if (unfinished != null) {
            unfinished.reset(CANCEL);
        }
    }
}
