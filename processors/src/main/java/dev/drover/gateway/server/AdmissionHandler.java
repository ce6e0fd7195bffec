package dev.drover.gateway.server;

import dev.drover.gateway.server.ConnectionLimiter.Stage;
import dev.drover.kube.VertxInternals;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.util.concurrent.EventExecutor;
import io.vertx.core.http.HttpConnection;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The first Netty handler of a connection until it has authenticated. It keeps the client's first TLS record from the
 * TLS engine until the {@link HandshakePacer} gives it a turn, and closes a connection that stays too long in a stage.
 * It goes on reading meanwhile, so that no handshake is spent on a client that has left. It runs on the event loop.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class AdmissionHandler extends ChannelInboundHandlerAdapter {
    private static final int TLS_HANDSHAKE = 22;
    private static final int RECORD_HEADER_BYTES = 5;
    private static final int MAX_HELD_BYTES = 17 * 1024;

    private final Channel channel;
    private final ListenerLimits limits;
    private final ConnectionLimiter limiter;
    private final Function<EventExecutor, HandshakePacer> pacers;
    private final Runnable handshake = this::startHandshake;
    private final ByteBuf held = Unpooled.buffer(0);
    private Stage stage = Stage.SILENT;
    private @Nullable Future<?> deadline;

    AdmissionHandler(
            Channel channel,
            ListenerLimits limits,
            ConnectionLimiter limiter,
            Function<EventExecutor, HandshakePacer> pacers) {
        this.channel = channel;
        this.limits = limits;
        this.limiter = limiter;
        this.pacers = pacers;
    }

    /** Frees a connection from the limits of unauthenticated ones. Call it on the connection's event loop. */
    static void markAuthenticated(HttpConnection connection) {
        Channel channel = VertxInternals.handlerContext(connection).channel();
        AdmissionHandler handler = channel.pipeline().get(AdmissionHandler.class);
        if (handler != null) {
            handler.limiter.markAuthenticated(channel);
            channel.pipeline().remove(handler);
        }
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        setDeadline(limits.stepTime());
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf bytes = (ByteBuf) message;
        if (stage == Stage.HANDSHAKING) {
            pass(context, bytes);
            return;
        }
        held.writeBytes(bytes);
        bytes.release();
        if (held.readableBytes() > MAX_HELD_BYTES || (held.isReadable() && held.getByte(0) != TLS_HANDSHAKE)) {
            channel.close();
        } else if (stage == Stage.SILENT && holdsWholeRecord()) {
            enter(Stage.WAITING, limits.waitTime());
            pacer().add(handshake);
        }
    }

    private boolean holdsWholeRecord() {
        int length = held.readableBytes() - RECORD_HEADER_BYTES;
        return length >= 0 && length >= held.getUnsignedShort(RECORD_HEADER_BYTES - Short.BYTES);
    }

    private void startHandshake() {
        ChannelHandlerContext context = channel.pipeline().context(this);
        if (context != null && channel.isActive()) {
            enter(Stage.HANDSHAKING, limits.stepTime());
            pass(context, held.retain());
            context.fireChannelReadComplete();
        }
    }

    private void pass(ChannelHandlerContext context, ByteBuf bytes) {
        long start = System.nanoTime();
        context.fireChannelRead(bytes);
        pacer().charge(System.nanoTime() - start);
    }

    private void enter(Stage next, Duration limit) {
        stage = next;
        limiter.advance(channel, next);
        setDeadline(limit);
    }

    private void setDeadline(Duration limit) {
        cancelDeadline();
        deadline = channel.eventLoop().schedule(this::expire, limit.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void expire() {
        limiter.countTurnedAway();
        channel.close();
    }

    private void cancelDeadline() {
        if (deadline != null) {
            deadline.cancel(false);
        }
    }

    private HandshakePacer pacer() {
        return pacers.apply(channel.eventLoop());
    }

    /** Netty also calls this when the channel has closed. */
    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        cancelDeadline();
        pacer().remove(handshake);
        held.release();
    }
}
