package dev.drover.pull.agent;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.Ticker;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.api.EdgeApiRequest;
import dev.drover.kube.http.ApiReader;
import dev.drover.kube.http.PacedReader;
import dev.drover.pull.gateway.protocol.ProtocolLimits;
import dev.drover.pull.gateway.protocol.ReadMessage;
import dev.drover.pull.gateway.protocol.ReadWindow;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Carries out the reads that the gateway asks of an agent over one connection. It sends only GETs, and only for the
 * paths that {@link EdgeApiRequest} takes, so that nothing which the hub sends can run a command in a pod. The event
 * loops of the gateway's connection and of the edge's call it.
 */
@SuppressWarnings("FutureReturnValueIgnored")
public final class ReadResponder {
    private final Optional<ApiReader> server;
    private final Consumer<ReadMessage> gateway;
    private final Ticker ticker;
    private final Map<Long, Response> responses = new ConcurrentHashMap<>();
    private final AtomicLong fastestRoundTrip = new AtomicLong(Long.MAX_VALUE);
    private volatile boolean isClosed;

    /** Without a server, it refuses every read. */
    public ReadResponder(Optional<ApiReader> server, Consumer<ReadMessage> gateway, Ticker ticker) {
        this.server = server;
        this.gateway = gateway;
        this.ticker = ticker;
    }

    public void receive(ReadMessage message) {
        if (message instanceof ReadMessage.Request request) {
            serve(request);
        } else if (message instanceof ReadMessage.Acknowledgement acknowledgement) {
            Optional.ofNullable(responses.get(acknowledgement.stream())).ifPresent(Response::acknowledge);
        } else if (message instanceof ReadMessage.Cancel cancel) {
            Optional.ofNullable(responses.remove(cancel.stream())).ifPresent(Response::cancel);
        }
    }

    private void serve(ReadMessage.Request request) {
        EdgeApiRequest parsed = EdgeApiRequest.parse(request.path());
        if (server.isEmpty()) {
            refuse(request, 403, ReadMessage.Offer.REFUSAL);
        } else if (responses.size() >= ProtocolLimits.READS) {
            refuse(request, 429, "its agent already serves " + ProtocolLimits.READS + " reads");
        } else if (parsed instanceof EdgeApiRequest.Refused refused) {
            refuse(request, 403, refused.cause());
        } else {
            start(request, ((EdgeApiRequest.Read) parsed).path());
        }
    }

    private void refuse(ReadMessage.Request request, int code, String cause) {
        gateway.accept(new ReadMessage.End(
                request.stream(), code, ApiResponse.of(code, cause).body()));
    }

    private void start(ReadMessage.Request request, String path) {
        Response response = new Response(request.stream());
        responses.put(request.stream(), response);
        ApiRequest get = ApiRequest.get(path).accepting(request.accept()).withTimeout(request.timeout());
        CompletableFuture<ApiResponse> transfer = server.orElseThrow().stream(get, response);
        response.cancelled.thenAccept(transfer::complete);
        transfer.thenAccept(response::end);
        if (isClosed) {
            response.cancel();
        }
    }

    public void close() {
        isClosed = true;
        responses.values().forEach(Response::cancel);
    }

    /** Sends one response within its window. The edge's connection is paused while a part of it waits. */
    private final class Response implements PacedReader {
        private final long stream;
        private final CompletableFuture<ApiResponse> cancelled = new CompletableFuture<>();

        @GuardedBy("this")
        private final ReadWindow window = new ReadWindow(fastestRoundTrip);

        @GuardedBy("this")
        private final Queue<ReadMessage.Data> waiting = new ArrayDeque<>();

        @GuardedBy("this")
        private CompletableFuture<@Nullable Void> drained = CompletableFuture.completedFuture(null);

        @GuardedBy("this")
        private @Nullable ApiResponse end;

        Response(long stream) {
            this.stream = stream;
        }

        @Override
        public void onContentType(String contentType) {
            gateway.accept(new ReadMessage.Start(stream, contentType));
        }

        /** The gateway knows how long this response may be silent, and cancels it after that. */
        @Override
        public boolean onStart() {
            return true;
        }

        @Override
        public synchronized void onChunk(byte[] bytes) {
            for (int from = 0; from < bytes.length; from += ReadWindow.CHUNK_BYTES) {
                waiting.add(ReadMessage.Data.of(
                        stream, bytes, from, Math.min(ReadWindow.CHUNK_BYTES, bytes.length - from)));
            }
            drained = drained.isDone() ? new CompletableFuture<>() : drained;
            sendWaiting();
        }

        @Override
        public synchronized CompletableFuture<?> capacity() {
            return drained;
        }

        synchronized void acknowledge() {
            window.recordAcknowledged(ticker.nanos());
            sendWaiting();
        }

        synchronized void end(ApiResponse response) {
            end = response;
            sendWaiting();
        }

        void cancel() {
            cancelled.complete(new ApiResponse(0, "the read was cancelled"));
        }

        @GuardedBy("this")
        private void sendWaiting() {
            while (!waiting.isEmpty()
                    && window.hasRoomFor(waiting.element().characters().length())) {
                window.recordSent(waiting.element().characters().length(), ticker.nanos());
                gateway.accept(waiting.remove());
            }
            if (waiting.isEmpty()) {
                drained.complete(null);
                if (end != null && responses.remove(stream) != null) {
                    gateway.accept(new ReadMessage.End(stream, end.code(), end.body()));
                }
            }
        }
    }
}
