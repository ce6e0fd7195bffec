package dev.drover.pull.gateway.protocol;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.DroverException;
import dev.drover.core.Ticker;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.WebSocketBase;
import io.vertx.core.http.WebSocketFrame;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Carries compressed messages over one WebSocket. The binary frames form one stream, in which each message follows its
 * length in four bytes. Small messages thus share a frame, and a large one still shows that a slow link is alive.
 *
 * <p>Only one frame is handed to the socket at a time. The waiting messages are not copied, so a slow peer costs one
 * frame of memory, however large the messages that it shares with other peers. Any thread may send.
 */
@SuppressWarnings("FutureReturnValueIgnored")
public final class MessageChannel {

    /** What a channel tells its owner, on the socket's event loop. */
    public interface Listener {

        /** A {@link DroverException} from here ends the connection. */
        void onMessage(byte[] compressed);

        /** Every message has been handed to the network. */
        default void onDrained() {}

        /** The peer has broken the protocol, and the connection is being closed. */
        void onViolation(String cause);
    }

    private static final short POLICY_VIOLATION = 1008;

    private final WebSocketBase socket;
    private final Ticker ticker;
    private final int messageLimit;
    private final Listener listener;

    @GuardedBy("this")
    private final Queue<ByteBuffer> outbox = new ArrayDeque<>(4);

    @GuardedBy("this")
    private boolean isWriting;

    /** The start of a message that has not arrived in full. Only the event loop uses it. */
    private @Nullable Buffer partial;

    private volatile boolean isClosed;
    private volatile long heardAt;
    private volatile long spokeAt;
    private volatile Duration maxQuiet = Duration.ofDays(1);

    public MessageChannel(WebSocketBase socket, Ticker ticker, int messageLimit, Listener listener) {
        this.socket = socket;
        this.ticker = ticker;
        this.messageLimit = messageLimit;
        this.listener = listener;
        this.heardAt = ticker.nanos();
        this.spokeAt = heardAt;
    }

    /** Starts to pass messages to the listener. */
    public void start() {
        socket.frameHandler(this::onFrame);
    }

    /** Answers a peer that sends for longer than this. Its own pings wait behind its messages, and get no answer. */
    public void answerWithin(Duration span) {
        maxQuiet = span;
    }

    /** When a frame of any type last arrived. */
    public long heardAt() {
        return heardAt;
    }

    private void onFrame(WebSocketFrame frame) {
        if (isClosed || frame.isClose()) {
            return;
        }
        heardAt = ticker.nanos();
        if (frame.isPing()) { // Vert.x has answered it.
            spokeAt = heardAt;
        } else if (frame.isBinary() || frame.isContinuation()) {
            if (ticker.hasPassed(maxQuiet, spokeAt)) {
                spokeAt = heardAt;
                socket.writePong(Buffer.buffer(0));
            }
            read(frame.binaryData());
        }
    }

    private void read(Buffer data) {
        Buffer stream = partial == null ? data : partial.appendBuffer(data);
        int at = 0;
        try {
            while (stream.length() - at >= Integer.BYTES) {
                long length = stream.getUnsignedInt(at);
                if (length > messageLimit) {
                    throw new DroverException("a message is over " + (messageLimit >> 20) + " MiB");
                }
                int end = at + Integer.BYTES + (int) length;
                if (end > stream.length()) {
                    break;
                }
                listener.onMessage(stream.getBytes(at + Integer.BYTES, end));
                at = end;
            }
        } catch (DroverException violation) {
            listener.onViolation(String.valueOf(violation.getMessage()));
            close(POLICY_VIOLATION);
            return;
        }
        if (at == stream.length()) {
            partial = null;
        } else if (at > 0 || partial == null) {
            partial = Buffer.buffer(stream.getBytes(at, stream.length()));
        }
    }

    /** Sends the messages in order, after all earlier ones. A connection that has ended drops them. */
    public void send(List<byte[]> messages) {
        if (enqueue(messages)) {
            writeFrames();
        }
    }

    /** Returns whether the caller is to start writing. */
    private synchronized boolean enqueue(List<byte[]> messages) {
        if (isClosed || messages.isEmpty()) {
            return false;
        }
        for (byte[] message : messages) {
            outbox.add(ByteBuffer.allocate(Integer.BYTES).putInt(0, message.length));
            outbox.add(ByteBuffer.wrap(message));
        }
        boolean wasIdle = !isWriting;
        isWriting = true;
        return wasIdle;
    }

    private void writeFrames() {
        for (Buffer frame = nextFrame(); frame != null; frame = nextFrame()) {
            spokeAt = ticker.nanos();
            Future<Void> written = socket.writeFrame(WebSocketFrame.binaryFrame(frame, true));
            if (!written.succeeded()) {
                written.onComplete(done -> writeFrames(), failure -> close());
                return;
            }
        }
        listener.onDrained();
    }

    private synchronized @Nullable Buffer nextFrame() {
        int size = 0;
        for (ByteBuffer part : outbox) {
            size = Math.min(ProtocolLimits.FRAME_BYTES, size + part.remaining());
            if (size == ProtocolLimits.FRAME_BYTES) {
                break;
            }
        }
        isWriting = size > 0;
        Buffer frame = isWriting ? Buffer.buffer(size) : null;
        while (frame != null && frame.length() < size) {
            ByteBuffer part = outbox.element();
            int length = Math.min(part.remaining(), size - frame.length());
            frame.appendBytes(part.array(), part.arrayOffset() + part.position(), length);
            if (!part.position(part.position() + length).hasRemaining()) {
                outbox.remove();
            }
        }
        return frame;
    }

    /** Whether a message is still waiting for the network. */
    public synchronized boolean isBusy() {
        return isWriting;
    }

    /** Asks the peer for a sign of life, and gives it one. */
    public void ping() {
        socket.writePing(Buffer.buffer(0));
    }

    /** Stops reading, so that the peer has to wait. */
    public void pause() {
        socket.pause();
    }

    public void resume() {
        socket.resume();
    }

    public boolean isClosed() {
        return isClosed;
    }

    public void close() {
        close((short) 1000);
    }

    private void close(short code) {
        synchronized (this) {
            isClosed = true;
            outbox.clear();
        }
        socket.close(code);
    }
}
