package dev.drover.gateway.proxy;

import dev.drover.core.Json;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.http.PacedReader;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Passes an edge's response on to the caller, and takes it no faster than the caller reads. The event loop of the
 * edge's connection feeds it, and that of the caller's connection writes.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class RelayedResponse implements PacedReader {
    private static final int MAX_UNWRITTEN_BYTES = 64 * 1024;
    private static final CompletableFuture<?> ROOM = CompletableFuture.completedFuture(null);

    private final ProxyExchange exchange;
    private final boolean isFollowing;
    private final AtomicLong unwritten = new AtomicLong();
    private volatile CompletableFuture<?> lastWrite = ROOM;

    /** When the caller last took something, or had nothing to take. */
    private volatile long progressAt = System.nanoTime();

    RelayedResponse(ProxyExchange exchange, boolean isFollowing) {
        this.exchange = exchange;
        this.isFollowing = isFollowing;
    }

    @Override
    public void onContentType(String contentType) {
        whileOpen(() -> exchange.begin(contentType));
    }

    @Override
    public boolean onStart() {
        return isFollowing;
    }

    @Override
    public void onChunk(byte[] bytes) {
        CompletableFuture<@Nullable Void> written = new CompletableFuture<>();
        lastWrite = written;
        if (unwritten.getAndAdd(bytes.length) == 0) {
            progressAt = System.nanoTime();
        }
        whileOpen(() -> exchange.request.response().write(Buffer.buffer(bytes)).onSuccess(done -> {
            progressAt = System.nanoTime();
            unwritten.addAndGet(-bytes.length);
            written.complete(null);
        }));
    }

    @Override
    public CompletableFuture<?> capacity() {
        return unwritten.get() > MAX_UNWRITTEN_BYTES ? lastWrite : ROOM;
    }

    /** Ends the response as the edge has ended it, once the caller has taken the rest. */
    void end(ApiResponse fromEdge) {
        lastWrite.thenRun(() -> whileOpen(() -> {
            if (fromEdge.code() == 200) {
                exchange.finish(exchange.request.response().end());
            } else {
                passFailure(exchange, fromEdge);
            }
        }));
    }

    /** A 401 is about Drover's credentials, and a 503 would say that this Drover is a standby, so both become a 502. */
    static void passFailure(ProxyExchange exchange, ApiResponse fromEdge) {
        int code = fromEdge.code();
        if (code == 204) { // The log of a pod that has no node.
            exchange.respond(code, "");
        } else if (code < 400 || code == 401 || code > 500) {
            exchange.failForEdge(502, code == 401 ? "the edge refuses Drover's credentials" : fromEdge.message());
        } else if (Json.text(fromEdge.json(), "kind").equals("Status")) {
            exchange.respond(code, fromEdge.body().strip());
        } else {
            exchange.fail(code, fromEdge.message());
        }
    }

    boolean hasStalledFor(Duration span) {
        return unwritten.get() > 0 && System.nanoTime() - progressAt > span.toNanos();
    }

    private void whileOpen(Runnable step) {
        exchange.execute(() -> {
            if (!exchange.hasEnded()) {
                step.run();
            }
        });
    }
}
