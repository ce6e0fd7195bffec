package dev.drover.gateway.server;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.util.concurrent.EventExecutor;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;

/** The Netty handler of the listening socket. It puts each new connection under the port's limits, before any TLS. */
@ChannelHandler.Sharable
@SuppressWarnings("FutureReturnValueIgnored")
final class ConnectionAcceptor extends ChannelInboundHandlerAdapter {
    private final ListenerLimits limits;
    private final ConnectionLimiter limiter;
    private final BooleanSupplier isLeaderBusy;
    private final Map<EventExecutor, HandshakePacer> pacers = new ConcurrentHashMap<>();

    ConnectionAcceptor(ListenerLimits limits, ConnectionLimiter limiter, BooleanSupplier isLeaderBusy) {
        this.limits = limits;
        this.limiter = limiter;
        this.isLeaderBusy = isLeaderBusy;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object accepted) {
        Channel channel = (Channel) accepted;
        if (!limiter.add(channel)) {
            channel.unsafe().closeForcibly(); // It has no event loop yet, which any other close needs.
            return;
        }
        channel.closeFuture().addListener(closed -> limiter.remove(channel));
        channel.pipeline().addLast(new AdmissionHandler(channel, limits, limiter, this::pacerOf));
        context.fireChannelRead(channel);
    }

    private HandshakePacer pacerOf(EventExecutor loop) {
        return pacers.computeIfAbsent(loop, same -> new HandshakePacer(loop, isLeaderBusy));
    }
}
