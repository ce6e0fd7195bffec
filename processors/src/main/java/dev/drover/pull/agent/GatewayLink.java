package dev.drover.pull.agent;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.DroverException;
import dev.drover.core.Ticker;
import dev.drover.gateway.api.GatewayDialer;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.http.ApiReader;
import dev.drover.pull.cache.MailboxCache;
import dev.drover.pull.cache.ObservedMailbox;
import dev.drover.pull.format.AgentHeartbeat;
import dev.drover.pull.format.MailboxIndex;
import dev.drover.pull.format.MailboxSnapshot;
import dev.drover.pull.format.MailboxWrite;
import dev.drover.pull.gateway.protocol.GatewayMessage;
import dev.drover.pull.gateway.protocol.MessageChannel;
import dev.drover.pull.gateway.protocol.MessageCompressor;
import dev.drover.pull.gateway.protocol.MessageReader;
import dev.drover.pull.gateway.protocol.ProtocolLimits;
import dev.drover.pull.gateway.protocol.ReadMessage;
import io.vertx.core.http.WebSocketBase;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The link of an agent behind the gateway. It keeps a {@link GatewayMailbox} from the gateway's messages, and turns the
 * agent's reports and renewals into messages. A write is done once it is queued, since a new connection sends whatever
 * the gateway lacks. Route threads and the connection's event loop all take its lock.
 */
@SuppressWarnings({"FutureReturnValueIgnored", "ReferenceEquality"})
public final class GatewayLink implements MailboxLink {

    private static final ApiResponse SENT = new ApiResponse(200, "{}");
    private static final ApiResponse DISCONNECTED = new ApiResponse(0, "the connection to the gateway has ended");

    private final String edge;
    private final GatewayDialer dialer;
    private final Optional<ApiReader> server;
    private final Ticker ticker;
    private final MailboxCache cache;
    private final Duration maxSilence;
    private final String holder = UUID.randomUUID().toString();
    private final MessageCompressor compressor = new MessageCompressor();
    private final MessageReader reader = new MessageReader();
    private final GatewayMailbox mailbox = new GatewayMailbox();

    @GuardedBy("this")
    private @Nullable Connection connection;

    @GuardedBy("this")
    private boolean knowsStored;

    @GuardedBy("this")
    private boolean isClosed;

    private volatile OptionalLong syncedSince = OptionalLong.empty();
    private volatile Optional<Throwable> failure = Optional.empty();

    /** The server is the edge's own, and is absent if the hub may not read it. */
    public GatewayLink(
            String edge,
            GatewayDialer dialer,
            Optional<ApiReader> server,
            Ticker ticker,
            MailboxCache cache,
            Duration unreachableAfter) {
        this.edge = edge;
        this.dialer = dialer;
        this.server = server;
        this.ticker = ticker;
        this.cache = cache;
        // The agent pings the gateway at each renewal. After two unanswered pings it dials again, which leaves it time
        // to reconnect before the hub counts the edge as unreachable.
        this.maxSilence =
                MailboxIndex.renewalInterval(unreachableAfter).multipliedBy(5).dividedBy(2);
    }

    @Override
    public OptionalLong syncedSince() {
        return syncedSince;
    }

    @Override
    public Optional<Throwable> failure() {
        return failure;
    }

    /** Ends a connection that has gone silent. */
    @Override
    public synchronized boolean isRunning() {
        MessageChannel channel = connection == null ? null : connection.channel;
        if (channel != null && ticker.hasPassed(maxSilence, channel.heardAt())) {
            fail(connection, new DroverException("the gateway has stopped answering"));
        }
        return connection != null;
    }

    @Override
    public synchronized void start() {
        if (isClosed || connection != null) {
            return;
        }
        Connection next = new Connection();
        connection = next;
        dialer.dial().thenAccept(socket -> open(next, socket)).exceptionally(cause -> {
            fail(next, ClientExceptions.unwrap(cause));
            return null;
        });
    }

    private synchronized void open(Connection dialled, WebSocketBase socket) {
        if (dialled != connection) {
            socket.close();
            return;
        }
        MessageChannel channel = new MessageChannel(socket, ticker, ProtocolLimits.GATEWAY_MESSAGE_BYTES, dialled);
        dialled.channel = channel;
        socket.closeHandler(closed -> fail(dialled, new DroverException(DISCONNECTED.message())));
        socket.exceptionHandler(cause -> fail(dialled, cause));
        channel.start();
        dialled.send(List.of(
                new GatewayMessage.OfRead(new ReadMessage.Offer(server.isPresent())),
                new GatewayMessage.Hello(holder)));
    }

    private synchronized void fail(@Nullable Connection failed, Throwable cause) {
        if (failed == connection) {
            failure = Optional.of(cause);
            stop();
            cache.publishChange(edge);
        }
    }

    @Override
    public synchronized void stop() {
        Optional<Connection> ended = Optional.ofNullable(connection);
        connection = null;
        syncedSince = OptionalLong.empty();
        ended.ifPresent(Connection::close);
    }

    @Override
    public synchronized void close() {
        isClosed = true;
        stop();
    }

    @Override
    public synchronized boolean canRenew() {
        return connection != null && connection.welcome != null;
    }

    @Override
    public synchronized void recordStored(Optional<MailboxSnapshot> stored) {
        mailbox.reset(stored);
        knowsStored = true;
        if (connection != null && connection.hasResumed) { // The gateway takes the agent to hold other orders.
            stop();
            cache.replace(edge, ObservedMailbox.EMPTY);
        } else if (connection != null) {
            connection.resumeIfReady();
        }
    }

    @Override
    public synchronized CompletableFuture<ApiResponse> write(String ownEdge, MailboxWrite write) {
        Connection open = connection;
        if (open == null || open.welcome == null) {
            return CompletableFuture.completedFuture(DISCONNECTED);
        }
        if (write instanceof MailboxWrite.RenewLease renewal) {
            open.renew(renewal.heartbeat());
        } else if (write instanceof MailboxWrite.PutStatus status && syncedSince.isPresent()) {
            open.send(mailbox.report(status));
            cache.replace(edge, mailbox.observed());
        } else {
            return CompletableFuture.completedFuture(DISCONNECTED);
        }
        return CompletableFuture.completedFuture(SENT);
    }

    /** The cache shows nothing of a connection until the gateway has said that the orders are up to date. */
    private synchronized void receive(Connection from, GatewayMessage message) {
        if (from != connection) {
            return;
        }
        if (message instanceof GatewayMessage.Welcome welcome) {
            from.welcome = welcome;
        } else if (message instanceof GatewayMessage.Manifests arrived) {
            mailbox.stage(arrived.manifests());
        } else if (message instanceof GatewayMessage.Orders orders) {
            mailbox.apply(orders);
            syncedSince.ifPresent(since -> cache.replace(edge, mailbox.observed()));
        } else if (message instanceof GatewayMessage.Synced) {
            cache.replace(edge, mailbox.observed());
            failure = Optional.empty();
            syncedSince = OptionalLong.of(ticker.nanos());
            cache.publishChange(edge);
        }
    }

    /** One connection, from its dial on. The link's lock guards its fields. Its reads run without that lock. */
    private final class Connection implements MessageChannel.Listener {
        private final ReadResponder reads =
                new ReadResponder(server, message -> send(List.of(new GatewayMessage.OfRead(message))), ticker);
        private volatile @Nullable MessageChannel channel;
        private GatewayMessage.@Nullable Welcome welcome;
        private @Nullable AgentHeartbeat heartbeat;
        private boolean hasResumed;

        @Override
        public void onMessage(byte[] compressed) {
            GatewayMessage message =
                    reader.read(compressor.decompress(compressed, ProtocolLimits.GATEWAY_MESSAGE_BYTES));
            if (message instanceof GatewayMessage.OfRead read) {
                reads.receive(read.message());
            } else {
                receive(this, message);
            }
        }

        void close() {
            Optional.ofNullable(channel).ifPresent(MessageChannel::close);
            reads.close();
        }

        @Override
        public void onViolation(String cause) {
            fail(this, new DroverException(cause));
        }

        void send(List<? extends GatewayMessage> messages) {
            Objects.requireNonNull(channel)
                    .send(messages.stream()
                            .map(message -> compressor.compress(message.toText()))
                            .toList());
        }

        void renew(AgentHeartbeat next) {
            AgentHeartbeat last = heartbeat;
            heartbeat = next;
            if (last == null || !last.withoutProgress().equals(next.withoutProgress())) {
                send(List.of(new GatewayMessage.Heartbeat(next)));
            } else if (!last.equals(next)) {
                send(List.of(new GatewayMessage.Progress(
                        next.count(), next.serial(), next.inventory().indexId())));
            }
            Objects.requireNonNull(channel).ping();
            resumeIfReady();
        }

        /** The gateway needs a heartbeat first, to tell whether the agent would obey the orders that it holds. */
        @SuppressWarnings("GuardedBy")
        void resumeIfReady() {
            if (!hasResumed && knowsStored && welcome != null && heartbeat != null) {
                hasResumed = true;
                send(mailbox.answer(welcome));
            }
        }
    }
}
