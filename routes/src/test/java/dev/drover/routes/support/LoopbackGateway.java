package dev.drover.routes.support;

import dev.drover.gateway.api.AgentSessions;
import dev.drover.gateway.api.GatewayDialer;
import dev.drover.pull.gateway.protocol.GatewayMessage;
import dev.drover.pull.gateway.protocol.MessageCompressor;
import dev.drover.pull.gateway.protocol.MessageReader;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.WebSocketBase;
import io.vertx.core.http.WebSocketFrame;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Serves the sessions of gateway edges on a loopback port, with no TLS and no credentials. */
public final class LoopbackGateway implements AutoCloseable {
    private static final String HOST = "127.0.0.1";

    /** Every message that has reached an agent. */
    public final List<GatewayMessage> toAgents = new CopyOnWriteArrayList<>();

    /** Every message that an agent has sent. */
    public final List<GatewayMessage> fromAgents = new CopyOnWriteArrayList<>();

    /** Every message that was lost on its way to an agent. */
    public final List<GatewayMessage> lost = new CopyOnWriteArrayList<>();

    /** While this is set, nothing that the gateway sends arrives. */
    public volatile boolean losesMessages;

    private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
    private final int port;

    public LoopbackGateway(AgentSessions sessions) {
        port = vertx.createHttpServer()
                .webSocketHandler(socket -> {
                    Runnable onClose = sessions.open(socket.path().substring(1), socket);
                    socket.closeHandler(closed -> onClose.run());
                })
                .listen(0, HOST)
                .toCompletionStage()
                .toCompletableFuture()
                .join()
                .actualPort();
    }

    public GatewayDialer dialer(String edge) {
        return () -> vertx.createWebSocketClient()
                .connect(port, HOST, "/" + edge)
                .map(this::recorded)
                .toCompletionStage()
                .toCompletableFuture();
    }

    @SuppressWarnings("unchecked")
    private WebSocketBase recorded(WebSocketBase socket) {
        Consumer<WebSocketFrame> sent = recorder(fromAgents);
        Consumer<WebSocketFrame> received = recorder(toAgents);
        Consumer<WebSocketFrame> dropped = recorder(lost);
        InvocationHandler calls = (proxy, method, arguments) -> {
            if (method.getName().equals("frameHandler")) {
                return socket.frameHandler(frame -> {
                    if (losesMessages) {
                        dropped.accept(frame);
                    } else {
                        received.accept(frame);
                        ((Handler<WebSocketFrame>) arguments[0]).handle(frame);
                    }
                });
            }
            if (method.getName().equals("writeFrame")) {
                sent.accept((WebSocketFrame) arguments[0]);
            }
            return method.invoke(socket, arguments);
        };
        return (WebSocketBase)
                Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {WebSocketBase.class}, calls);
    }

    private static Consumer<WebSocketFrame> recorder(List<GatewayMessage> messages) {
        Buffer stream = Buffer.buffer();
        AtomicInteger at = new AtomicInteger();
        return frame -> {
            stream.appendBuffer(frame.isBinary() ? frame.binaryData() : Buffer.buffer());
            while (stream.length() >= at.get() + 4 && stream.length() >= at.get() + 4 + stream.getInt(at.get())) {
                int start = at.get() + 4;
                at.set(start + stream.getInt(at.get()));
                messages.add(new MessageReader()
                        .read(new MessageCompressor().decompress(stream.getBytes(start, at.get()), 1 << 30)));
            }
        };
    }

    @Override
    public void close() {
        vertx.close().toCompletionStage().toCompletableFuture().join();
    }
}
