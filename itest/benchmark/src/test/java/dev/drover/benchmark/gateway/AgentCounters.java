package dev.drover.benchmark.gateway;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.benchmark.workload.JsonBytes;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.vertx.core.http.WebSocket;
import io.vertx.core.http.impl.WebSocketInternal;
import java.util.concurrent.atomic.LongAdder;

/** Counts what all simulated gateway agents do. */
final class AgentCounters {
    final LongAdder dials = new LongAdder();

    /** The connections that an agent has given up, because the gateway did not answer. */
    final LongAdder silences = new LongAdder();

    /** The agents that are connected, and have their orders. */
    final LongAdder synced = new LongAdder();

    final LongAdder manifests = new LongAdder();
    final LongAdder manifestBytes = new LongAdder();

    /** The manifests that have been applied and reported on. */
    final LongAdder reported = new LongAdder();

    /** The copies that agents have been ordered to drop. */
    final LongAdder dropped = new LongAdder();

    private final LongAdder wireBytes = new LongAdder();

    /** Counts the bytes of a connection in both directions, as TCP carries them, with the framing of TLS. */
    void countBytesOf(WebSocket socket) {
        ((WebSocketInternal) socket).channelHandlerContext().pipeline().addFirst(new ChannelDuplexHandler() {
            @Override
            public void channelRead(ChannelHandlerContext context, Object data) {
                wireBytes.add(((ByteBuf) data).readableBytes());
                context.fireChannelRead(data);
            }

            @Override
            public void write(ChannelHandlerContext context, Object data, ChannelPromise done) {
                wireBytes.add(((ByteBuf) data).readableBytes());
                context.write(data, done);
            }
        });
    }

    ObjectNode toJson() {
        return JsonBytes.object()
                .put("dials", dials.sum())
                .put("dropped", dropped.sum())
                .put("silences", silences.sum())
                .put("synced", synced.sum())
                .put("manifests", manifests.sum())
                .put("manifestBytes", manifestBytes.sum())
                .put("reported", reported.sum())
                .put("wireBytes", wireBytes.sum());
    }
}
