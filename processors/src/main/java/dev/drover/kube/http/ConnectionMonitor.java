package dev.drover.kube.http;

import dev.drover.kube.VertxInternals;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http2.Http2Connection;
import io.netty.handler.codec.http2.Http2ConnectionHandler;
import io.netty.handler.timeout.IdleStateEvent;
import io.netty.handler.timeout.IdleStateHandler;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpConnection;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** Pings an idle HTTP/2 connection, and closes it if nothing comes back. It runs on the connection's event loop. */
@SuppressWarnings("FutureReturnValueIgnored")
final class ConnectionMonitor extends IdleStateHandler {
    /** How long a connection may be idle before a ping, and how long the ping may take. */
    record Limits(Duration idleTime, Duration pingTimeout) {
        /** The values that client-go uses. */
        static final Limits DEFAULT = new Limits(Duration.ofSeconds(30), Duration.ofSeconds(15));
    }

    private final HttpConnection connection;
    private final Limits limits;
    private long reads;

    private ConnectionMonitor(HttpConnection connection, Limits limits) {
        super(limits.idleTime().toMillis(), 0, 0, TimeUnit.MILLISECONDS);
        this.connection = connection;
        this.limits = limits;
    }

    /** Does nothing for HTTP/1.1. The monitor sits before TLS, so that part of a record on a slow link counts. */
    static void attach(HttpConnection connection, Limits limits) {
        if (http2(connection).isPresent()) {
            channel(connection).pipeline().addFirst(new ConnectionMonitor(connection, limits));
        }
    }

    /** Pings a connection on which a request has timed out. It has had time already, so the ping gets less. */
    static void suspect(HttpConnection connection) {
        ChannelHandlerContext context = channel(connection).pipeline().context(ConnectionMonitor.class);
        if (context != null && context.handler() instanceof ConnectionMonitor monitor) {
            monitor.ping(context, monitor.limits.pingTimeout().dividedBy(3));
        }
    }

    /** Whether a request that is sent now can be served: the connection is open, and has seen no GOAWAY. */
    static boolean takesRequests(HttpConnection connection) {
        Predicate<Http2Connection> isGoingAway = state -> state.goAwayReceived() || state.goAwaySent();
        return channel(connection).isActive()
                && http2(connection).filter(isGoingAway).isEmpty();
    }

    /** Netty's state of the connection. Vert.x shows only a server's first GOAWAY, but Envoy's second one counts. */
    static Optional<Http2Connection> http2(HttpConnection connection) {
        return VertxInternals.handlerContext(connection).handler() instanceof Http2ConnectionHandler codec
                ? Optional.of(codec.connection())
                : Optional.empty();
    }

    static Channel channel(HttpConnection connection) {
        return VertxInternals.handlerContext(connection).channel();
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) throws Exception {
        reads++;
        super.channelRead(context, bytes);
    }

    @Override
    protected void channelIdle(ChannelHandlerContext context, IdleStateEvent event) {
        ping(context, limits.pingTimeout());
    }

    private void ping(ChannelHandlerContext context, Duration timeout) {
        long before = reads;
        connection.ping(Buffer.buffer(new byte[8]));
        Runnable closeIfSilent = () -> {
            if (reads == before) {
                context.close();
            }
        };
        context.executor().schedule(closeIfSilent, timeout.toMillis(), TimeUnit.MILLISECONDS);
    }
}
