package dev.drover.pull.gateway.protocol;

import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.WebSocketBase;
import io.vertx.core.http.WebSocketFrame;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;

/** One end of a WebSocket in memory. A frame travels, and its write ends, only when a test calls {@link #deliver}. */
public final class MemorySocket {
    private record Write(WebSocketFrame frame, Promise<Void> done) {}

    public final WebSocketBase socket = (WebSocketBase)
            Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {WebSocketBase.class}, this::call);

    public boolean isClosed;
    private final Queue<Write> writes = new ArrayDeque<>();
    private Handler<WebSocketFrame> onFrame = frame -> {};
    private Handler<Void> onClose = closed -> {};
    private MemorySocket peer;

    /** Opens a connection, and returns one of its ends. */
    public static MemorySocket open() {
        MemorySocket near = new MemorySocket();
        near.peer = new MemorySocket();
        near.peer.peer = near;
        return near;
    }

    public MemorySocket peer() {
        return peer;
    }

    @SuppressWarnings("unchecked")
    private Object call(Object proxy, Method method, Object[] arguments) {
        switch (method.getName()) {
            case "frameHandler" -> onFrame = (Handler<WebSocketFrame>) arguments[0];
            case "closeHandler" -> onClose = (Handler<Void>) arguments[0];
            case "close" -> isClosed = true;
            case "writeFrame" -> {
                return write((WebSocketFrame) arguments[0]);
            }
            case "writePing" -> write(WebSocketFrame.pingFrame(Buffer.buffer()));
            case "writePong" -> write(WebSocketFrame.pongFrame(Buffer.buffer()));
            default -> {}
        }
        return method.getReturnType() == Future.class ? Future.succeededFuture() : proxy;
    }

    private Future<Void> write(WebSocketFrame frame) {
        Write write = new Write(frame, Promise.promise());
        writes.add(write);
        return write.done().future();
    }

    public List<WebSocketFrame> waitingFrames() {
        return writes.stream().map(Write::frame).toList();
    }

    /** Passes the next frame to the peer. Returns whether there was one. */
    public boolean deliver() {
        Write next = isClosed || peer.isClosed ? null : writes.poll();
        if (next != null) {
            peer.onFrame.handle(next.frame());
            next.done().complete();
        }
        return next != null;
    }

    /** Ends the connection for both ends. The frames on their way are lost. */
    public void cut() {
        for (MemorySocket end : List.of(this, peer)) {
            end.isClosed = true;
            end.onClose.handle(null);
        }
    }
}
