package dev.drover.kube;

import dev.drover.model.DroverException;
import io.vertx.core.AsyncResult;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** One request and its answer. It ends exactly once, on its server's event loop, and within its time. */
final class Transfer {
    /** Far above any answer that is read whole: etcd holds no object over a few MiB, and listings come in pages. */
    static final int LARGEST = 1 << 30;

    private static final int CANCEL = 8;

    /** Takes a successful answer as it comes, on the event loop. If it throws, the transfer ends. */
    interface Reader {
        /** The server has agreed. Says whether it may now be silent for as long as it likes, as for a watch. */
        boolean begin();

        void take(byte[] bytes);
    }

    private final Wire wire;
    private final Request request;
    private final @Nullable Reader reader;
    private final CompletableFuture<Reply> reply = new CompletableFuture<>();
    private final ByteArrayOutputStream body = new ByteArrayOutputStream(0);
    private @Nullable HttpClientRequest sent;
    private long timer = -1;
    private long movedAt;

    private Transfer(Wire wire, Request request, @Nullable Reader reader) {
        this.wire = wire;
        this.request = request;
        this.reader = reader;
    }

    /**
     * The result never fails. With a reader, a successful reply has no body, and the request's time limits each silence
     * and not the whole. Completing the result from outside ends the transfer.
     */
    static CompletableFuture<Reply> start(Wire wire, Request request, @Nullable Reader reader) {
        Transfer transfer = new Transfer(wire, request, reader);
        try {
            wire.start(transfer::open);
        } catch (RejectedExecutionException closed) {
            transfer.reply.complete(Reply.unanswered(new DroverException("Drover is stopping")));
        }
        return transfer.reply;
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void open() {
        movedAt = System.nanoTime();
        checkIn(request.timeout().toMillis());
        try {
            wire.open(request).onComplete(this::send);
        } catch (RuntimeException e) {
            fail(e);
        }
        if (reader != null) {
            reply.whenComplete((done, failure) -> wire.start(this::release));
        }
    }

    private void send(AsyncResult<HttpClientRequest> opened) {
        if (opened.failed()) {
            fail(opened.cause());
            return;
        }
        HttpClientRequest http = opened.result().exceptionHandler(this::fail);
        sent = http;
        http.response().onSuccess(this::receive).onFailure(this::fail);
        if (reply.isDone()) {
            release();
            return;
        }
        try {
            wire.admit(request);
            if (request.body() == null) {
                http.end();
            } else {
                http.end(Buffer.buffer(request.body().getBytes(StandardCharsets.UTF_8)));
            }
        } catch (RuntimeException e) {
            fail(e);
        }
    }

    private void receive(HttpClientResponse response) {
        wire.answered(response);
        Reader streaming = response.statusCode() == 200 ? reader : null;
        response.exceptionHandler(this::fail)
                .handler(chunk -> take(chunk.getBytes(), streaming))
                .endHandler(unused -> {
                    sent = null;
                    end(new Reply(response.statusCode(), body.toString(StandardCharsets.UTF_8)));
                });
        try {
            if (streaming != null && streaming.begin()) {
                wire.vertx().cancelTimer(timer);
            }
        } catch (RuntimeException e) {
            fail(e);
        }
    }

    private void take(byte[] bytes, @Nullable Reader streaming) {
        wire.heard();
        if (reply.isDone()) {
            return;
        }
        try {
            if (streaming != null) {
                movedAt = System.nanoTime();
                streaming.take(bytes);
            } else if (bytes.length > LARGEST - body.size()) {
                throw new DroverException("the server's answer is larger than 1 GiB");
            } else {
                body.writeBytes(bytes);
            }
        } catch (RuntimeException e) {
            fail(e);
        }
    }

    private void checkIn(long millis) {
        timer = wire.vertx().setTimer(Math.max(1, millis), unused -> {
            long left =
                    request.timeout().minusNanos(System.nanoTime() - movedAt).toMillis();
            if (left > 0) {
                checkIn(left);
            } else {
                fail(new TimeoutException());
                wire.hangUpIfSilentSince(movedAt);
            }
        });
    }

    private void fail(Throwable cause) {
        end(Reply.unanswered(cause));
    }

    private void end(Reply result) {
        reply.complete(result);
        release();
    }

    /** With HTTP/1.1, giving up a request closes its connection. */
    private void release() {
        wire.vertx().cancelTimer(timer);
        HttpClientRequest unfinished = sent;
        sent = null;
        if (unfinished != null) {
            unfinished.reset(CANCEL);
        }
    }
}
