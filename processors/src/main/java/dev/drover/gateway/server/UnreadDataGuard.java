package dev.drover.gateway.server;

import dev.drover.kube.VertxInternals;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.WriteBufferWaterMark;
import io.vertx.core.http.HttpConnection;

/**
 * The Netty handler that closes the connection of an agent which leaves too much unread. A session sends one frame at a
 * time, but Vert.x answers every ping, however many earlier answers are still waiting.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class UnreadDataGuard extends ChannelInboundHandlerAdapter {
    private static final WriteBufferWaterMark LIMIT = new WriteBufferWaterMark(1 << 19, 1 << 20);

    private UnreadDataGuard() {}

    static void attach(HttpConnection connection) {
        Channel channel = VertxInternals.handlerContext(connection).channel();
        channel.config().setWriteBufferWaterMark(LIMIT);
        channel.pipeline().addFirst(new UnreadDataGuard());
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        if (context.channel().isWritable()) {
            context.fireChannelWritabilityChanged();
        } else {
            context.close();
        }
    }
}
