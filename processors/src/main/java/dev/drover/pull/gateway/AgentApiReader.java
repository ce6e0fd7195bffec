package dev.drover.pull.gateway;

import dev.drover.core.DroverException;
import dev.drover.delivery.EdgeReaders;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.UnexpectedFailureLog;
import dev.drover.kube.http.ApiReader;
import dev.drover.kube.http.BodyBuffer;
import dev.drover.kube.http.HttpCall;
import dev.drover.kube.http.PacedReader;
import dev.drover.kube.http.WatchStallMonitor;
import dev.drover.pull.gateway.protocol.ProtocolLimits;
import dev.drover.pull.gateway.protocol.ReadMessage;
import dev.drover.pull.gateway.protocol.ReadWindow;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads a gateway edge's API server over one connection of its agent. Any thread may start a read. Responses arrive on
 * the connection's event loop, and need neither the edge's lock nor its exchange in gateway.yaml.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class AgentApiReader implements ApiReader {
    static final String NOT_CONNECTED = "its agent is not connected to the gateway";

    private static final ApiResponse DISCONNECTED = new ApiResponse(0, "its agent's connection has ended");

    /** The limit of a response that is held whole. */
    private static final int MAX_HELD_BYTES = 64 << 20;

    private final String edge;
    private final Consumer<ReadMessage> agent;
    private final Map<Long, Read> reads = new ConcurrentHashMap<>();
    private final AtomicLong lastStream = new AtomicLong();
    private final WatchStallMonitor stallMonitor = new WatchStallMonitor();
    private volatile Optional<ReadMessage.Offer> offer = Optional.empty();
    private volatile boolean isClosed;

    AgentApiReader(String edge, Consumer<ReadMessage> agent) {
        this.edge = edge;
        this.agent = agent;
    }

    /** Throws unless the agent takes reads. An agent that has greeted the gateway without an offer will make none. */
    void requireOffer(boolean hasGreeted) {
        String tooOld = "its agent is of a release that cannot read the edge for the hub; upgrade the agent";
        if (offer.isEmpty()) {
            throw hasGreeted
                    ? EdgeReaders.refusal(EdgeReaders.OUT_OF_REACH, tooOld)
                    : new DroverException(NOT_CONNECTED);
        }
        if (!offer.get().isServing()) {
            throw EdgeReaders.refusal(403, ReadMessage.Offer.REFUSAL);
        }
    }

    @Override
    public CompletableFuture<ApiResponse> send(ApiRequest request) {
        BodyBuffer body = new BodyBuffer(MAX_HELD_BYTES);
        return stream(request, body).thenApply(body::asBodyOf);
    }

    @Override
    public CompletableFuture<ApiResponse> stream(ApiRequest request, HttpCall.Reader reader) {
        if (!request.isRead()) {
            throw new IllegalArgumentException("an agent only reads for the hub");
        }
        long stream = lastStream.incrementAndGet();
        Read read = new Read(stream, request, reader);
        reads.put(stream, read);
        agent.accept(new ReadMessage.Request(stream, request.path(), request.accept(), request.timeout()));
        read.endIfSilent();
        read.result.thenRun(() -> {
            read.silenceTimer.complete(null);
            if (reads.remove(stream) != null) {
                agent.accept(new ReadMessage.Cancel(stream));
            }
        });
        if (isClosed) {
            read.result.complete(DISCONNECTED);
        }
        return read.result;
    }

    /** A message about a read that has just been cancelled is dropped. */
    void receive(ReadMessage message) {
        if (message instanceof ReadMessage.Offer made) {
            offer = Optional.of(made);
        } else if (message instanceof ReadMessage.OfStream part) {
            Optional.ofNullable(reads.get(part.stream())).ifPresent(read -> read.receive(part));
        }
    }

    void close() {
        isClosed = true;
        reads.values().forEach(read -> read.result.complete(DISCONNECTED));
    }

    @Override
    public WatchStallMonitor stallMonitor() {
        return stallMonitor;
    }

    @Override
    public String address() {
        return "the agent of " + edge;
    }

    private final class Read {
        private final long stream;
        private final ApiRequest request;
        private final HttpCall.Reader reader;
        private final CompletableFuture<ApiResponse> result = new CompletableFuture<>();
        private final AtomicLong unacknowledged = new AtomicLong();
        private volatile CompletableFuture<@Nullable Void> silenceTimer = new CompletableFuture<>();
        private volatile long heardAt = System.nanoTime();
        private volatile boolean mayBeSilent;
        private boolean hasStarted;

        Read(long stream, ApiRequest request, HttpCall.Reader reader) {
            this.stream = stream;
            this.request = request;
            this.reader = reader;
        }

        /** An agent that waits for an acknowledgement is not silent. */
        void endIfSilent() {
            long left = request.timeout().toNanos() - (unacknowledged.get() > 0 ? 0 : System.nanoTime() - heardAt);
            if (mayBeSilent || result.isDone()) {
                return;
            }
            if (left <= 0) {
                result.complete(ApiResponse.noResponse(new TimeoutException()));
            } else {
                silenceTimer = new CompletableFuture<>();
                silenceTimer.completeOnTimeout(null, left, TimeUnit.NANOSECONDS).thenRun(this::endIfSilent);
            }
        }

        /** A reader's failure ends this read, and not the agent's connection. */
        void receive(ReadMessage.OfStream message) {
            heardAt = System.nanoTime();
            try {
                if (message instanceof ReadMessage.End end && (hasStarted || end.code() != 200)) {
                    reads.remove(stream);
                    result.complete(new ApiResponse(end.code(), end.body()));
                } else if (message instanceof ReadMessage.Start start && !hasStarted) {
                    start(start.contentType());
                } else if (message instanceof ReadMessage.Data data && hasStarted) {
                    take(data.bytes());
                } else {
                    throw new DroverException("its agent's messages are out of order");
                }
            } catch (RuntimeException e) {
                result.complete(ApiResponse.noResponse(UnexpectedFailureLog.report(e, request)));
            }
        }

        private void start(String contentType) {
            hasStarted = true;
            if (reader instanceof PacedReader paced) {
                paced.onContentType(contentType);
            }
            mayBeSilent = reader.onStart();
        }

        /** Each message also counts for its own cost, so that an agent cannot pile up empty ones. */
        private void take(byte[] bytes) {
            int cost = ReadWindow.costOf(bytes.length);
            if (unacknowledged.addAndGet(cost) > ProtocolLimits.READ_WINDOW_BYTES) {
                throw new DroverException("its agent sends more than the gateway has asked for");
            }
            reader.onChunk(bytes);
            Runnable acknowledge = () -> {
                heardAt = System.nanoTime();
                unacknowledged.addAndGet(-cost);
                agent.accept(new ReadMessage.Acknowledgement(stream));
            };
            if (reader instanceof PacedReader paced) {
                paced.capacity().thenRun(acknowledge);
            } else {
                acknowledge.run();
            }
        }
    }
}
