package dev.drover.pull.gateway;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.MessageText;
import dev.drover.core.Ticker;
import dev.drover.kube.http.ApiReader;
import dev.drover.pull.gateway.protocol.GatewayMessage;
import dev.drover.pull.gateway.protocol.MessageChannel;
import dev.drover.pull.gateway.protocol.MessageCompressor;
import dev.drover.pull.gateway.protocol.MessageReader;
import dev.drover.pull.gateway.protocol.ProtocolLimits;
import io.vertx.core.http.WebSocketBase;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One connection of an agent. Its event loop parses the agent's messages, and the edge's exchange in gateway.yaml takes
 * them. The connection is paused while too many wait.
 */
final class AgentSession implements MessageChannel.Listener {

    private static final Logger LOG = LoggerFactory.getLogger(AgentSession.class);

    /** What all sessions share. {@code unread} counts the sessions whose messages wait for their exchange. */
    record Context(
            Ticker ticker,
            MessageCompressor compressor,
            MessageReader reader,
            GatewayBacklog backlog,
            AtomicInteger unread) {}

    private final String edge;
    private final Context context;
    private final MessageChannel channel;
    private final AgentApiReader reads;

    @GuardedBy("this")
    private List<GatewayMessage> inbox = List.of();

    @GuardedBy("this")
    private long inboxChars;

    /** Whether orders wait for earlier messages to leave. */
    private volatile boolean isAwaitingDrain;

    private volatile boolean hasGreeted;

    AgentSession(String edge, WebSocketBase socket, Context context) {
        this.edge = edge;
        this.context = context;
        this.channel = new MessageChannel(socket, context.ticker(), ProtocolLimits.AGENT_MESSAGE_BYTES, this);
        this.reads = new AgentApiReader(edge, message -> send(new GatewayMessage.OfRead(message)));
    }

    /** Throws a {@code DroverException} unless the agent has offered to read its edge. */
    ApiReader reader() {
        reads.requireOffer(hasGreeted);
        return reads;
    }

    MessageChannel channel() {
        return channel;
    }

    @Override
    public void onMessage(byte[] compressed) {
        String text = context.compressor().decompress(compressed, ProtocolLimits.AGENT_MESSAGE_BYTES);
        GatewayMessage message = context.reader().read(text);
        if (message instanceof GatewayMessage.OfRead read) {
            reads.receive(read.message());
            return;
        }
        hasGreeted = true;
        add(message, text.length());
        context.backlog().wake(edge);
    }

    private synchronized void add(GatewayMessage message, int chars) {
        if (channel.isClosed()) {
            return;
        }
        if (inbox.isEmpty()) {
            inbox = new ArrayList<>(4);
            context.unread().incrementAndGet();
        }
        inbox.add(message);
        inboxChars += chars;
        if (inboxChars > ProtocolLimits.AGENT_MESSAGE_BYTES) {
            channel.pause();
        }
    }

    /** Returns the messages that have arrived since the last call. */
    synchronized List<GatewayMessage> takeMessages() {
        List<GatewayMessage> taken = inbox;
        if (!taken.isEmpty()) {
            context.unread().decrementAndGet();
        }
        if (inboxChars > ProtocolLimits.AGENT_MESSAGE_BYTES) {
            channel.resume();
        }
        inbox = List.of();
        inboxChars = 0;
        return taken;
    }

    void send(GatewayMessage message) {
        channel.send(List.of(context.compressor().compress(message.toText())));
    }

    /** Whether earlier messages are still leaving. If so, the edge is queued again once they have left. */
    boolean mustWait() {
        isAwaitingDrain = true;
        boolean isBusy = channel.isBusy();
        if (!isBusy) {
            isAwaitingDrain = false;
        }
        return isBusy;
    }

    @Override
    public void onDrained() {
        if (isAwaitingDrain) {
            isAwaitingDrain = false;
            context.backlog().wake(edge);
        }
    }

    @Override
    public void onViolation(String cause) {
        LOG.warn("{}", MessageText.oneLine("Closing the connection of the agent of " + edge + ": " + cause));
    }

    void close() {
        channel.close();
        reads.close();
        takeMessages();
    }
}
