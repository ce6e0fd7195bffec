package dev.drover.gateway.proxy;

import dev.drover.core.DroverException;
import dev.drover.core.MessageText;
import dev.drover.gateway.access.GatewayHttp;
import dev.drover.gateway.access.GatewayRequests;
import dev.drover.gateway.access.HubUser;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.UnexpectedFailureLog;
import dev.drover.kube.api.EdgeApiRequest;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One request to the proxy, from its arrival to the end of its response. It logs the request once, with its caller and
 * its status. Only the event loop of the caller's connection calls it.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class ProxyExchange {
    private static final Logger LOG = LoggerFactory.getLogger(ProxyExchange.class);
    private static final Duration MAX_IDLE = Duration.ofSeconds(15);

    /** nginx's code for a request whose client has left. */
    private static final int ABANDONED = 499;

    final HttpServerRequest request;
    final Context loop = Vertx.currentContext();

    private final String edge;
    private final CompletableFuture<@Nullable Void> ended = new CompletableFuture<>();
    private String caller = "an unknown caller";
    private String query = "";
    private boolean isKnown;
    private boolean isLogged;

    ProxyExchange(HttpServerRequest request, String edge) {
        this.edge = edge;
        this.request = request;
        request.response().closeHandler(closed -> end()).exceptionHandler(failure -> abort());
    }

    /** Continues on the event loop with a result, unless the exchange has ended meanwhile. A failure is answered. */
    <T> void then(Supplier<CompletableFuture<T>> step, Consumer<T> next) {
        CompletableFuture.completedFuture(step)
                .thenCompose(Supplier::get)
                .thenAcceptAsync(
                        result -> {
                            if (!ended.isDone()) {
                                next.accept(result);
                            }
                        },
                        this::execute)
                .exceptionallyAsync(
                        failure -> {
                            fail(failure);
                            return null;
                        },
                        this::execute);
    }

    /** Runs a task on the event loop. Any thread may call it. */
    void execute(Runnable task) {
        loop.runOnContext(unused -> task.run());
    }

    /** Runs at once if the exchange has ended. */
    void onEnd(Runnable cleanUp) {
        ended.thenRun(cleanUp);
    }

    void recordCaller(HubUser user) {
        caller = user.name();
        isKnown = true;
    }

    void recordImpersonated(HubUser user) {
        caller += user.name().equals(caller) ? "" : " as " + user.name();
    }

    /** Only the parameters that go to the edge are logged, since a client may put a token into another. */
    void recordRead(EdgeApiRequest.Read read) {
        query = read.path().replaceFirst("^[^?]*", "");
    }

    /** A refusal has its own status. Any other failure is one of the edge's connection. */
    private void fail(Throwable failure) {
        RuntimeException known = UnexpectedFailureLog.report(failure, "a request to the gateway's proxy");
        int code = ClientExceptions.code(known);
        if (known instanceof DroverException) {
            failForEdge(code == 0 ? 502 : code, String.valueOf(known.getMessage()));
        } else {
            fail(code, String.valueOf(known.getMessage()));
        }
    }

    void failForEdge(int code, String cause) {
        fail(code, GatewayHttp.cannotRead(edge) + MessageText.oneLine(cause));
    }

    void fail(int code, String message) {
        respond(code, GatewayHttp.status(code, message));
    }

    /** Once a response has begun, only the loss of the connection can tell the caller that it is incomplete. */
    void respond(int code, String json) {
        if (ended.isDone() || request.response().headWritten()) {
            abort();
            return;
        }
        log(code);
        if (isKnown && request.isEnded()) {
            finish(GatewayRequests.respondAndStay(withHeaders(), code, json));
        } else {
            GatewayRequests.respond(request, code, json);
            end();
        }
    }

    /** Sends the head of a response with the status 200. */
    void begin(String contentType) {
        log(200);
        withHeaders()
                .response()
                .setChunked(true)
                .putHeader(
                        "Content-Type", contentType.matches("[ -~]{1,200}") ? contentType : "application/octet-stream")
                .putHeader("Cache-Control", "no-store")
                .putHeader("X-Accel-Buffering", "no") // nginx would otherwise hold a watch's events back.
                .writeHead();
    }

    /** An edge chooses what a response says, so a browser must not run it as a page of the gateway. */
    private HttpServerRequest withHeaders() {
        request.response()
                .putHeader("Keep-Alive", "timeout=" + MAX_IDLE.toSeconds() / 2)
                .putHeader("X-Content-Type-Options", "nosniff")
                .putHeader("Content-Security-Policy", "sandbox");
        return request;
    }

    /** The time for which a connection may stay open starts now, so that it also covers a caller who reads no more. */
    void finish(Future<Void> lastWrite) {
        GatewayRequests.closeWhenIdle(request.connection(), MAX_IDLE);
        lastWrite.onFailure(failure -> GatewayRequests.disconnect(request.connection()));
        end();
    }

    boolean hasEnded() {
        return ended.isDone();
    }

    void abort() {
        if (!ended.isDone()) {
            GatewayRequests.disconnect(request.connection());
            end();
        }
    }

    private void end() {
        log(ABANDONED);
        ended.complete(null);
    }

    private void log(int code) {
        if (!isLogged) {
            isLogged = true;
            String line = request.method() + " " + request.path() + query;
            LOG.info("Proxy: {} for {}: {}", code, MessageText.oneLine(caller), MessageText.oneLine(line));
        }
    }
}
