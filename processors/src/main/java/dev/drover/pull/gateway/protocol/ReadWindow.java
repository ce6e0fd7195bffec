package dev.drover.pull.gateway.protocol;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Decides how much of one read's response an agent may have on its way. Whatever queues on a slow link delays the
 * agent's reports. So the window grows only while acknowledgements return about as fast as the link's fastest, and
 * halves when they take longer. Its owner guards it.
 */
public final class ReadWindow {
    /** The most bytes of one message, and the smallest window. */
    public static final int CHUNK_BYTES = 8 * 1024;

    private static final int INITIAL_BYTES = 4 * CHUNK_BYTES;
    private static final int MESSAGE_BYTES = 256;
    private static final long MAX_QUEUEING_NANOS = Duration.ofMillis(100).toNanos();

    private record Sent(int cost, long at) {}

    private final Queue<Sent> unacknowledged = new ArrayDeque<>();
    private final AtomicLong fastestRoundTrip;
    private int size = INITIAL_BYTES;
    private int inFlight;

    /** All windows of one connection share its fastest round trip, which starts at {@link Long#MAX_VALUE}. */
    public ReadWindow(AtomicLong fastestRoundTrip) {
        this.fastestRoundTrip = fastestRoundTrip;
    }

    /** What a message with this many bytes of a response takes of the window. */
    public static int costOf(int bytes) {
        return Math.max(bytes, MESSAGE_BYTES);
    }

    public boolean hasRoomFor(int bytes) {
        return inFlight + costOf(bytes) <= size;
    }

    public void recordSent(int bytes, long now) {
        unacknowledged.add(new Sent(costOf(bytes), now));
        inFlight += costOf(bytes);
    }

    public void recordAcknowledged(long now) {
        Sent oldest = unacknowledged.poll();
        if (oldest != null) {
            inFlight -= oldest.cost();
            long roundTrip = now - oldest.at();
            boolean isQueueing =
                    roundTrip - fastestRoundTrip.accumulateAndGet(roundTrip, Math::min) > MAX_QUEUEING_NANOS;
            size = isQueueing
                    ? Math.max(CHUNK_BYTES, size - oldest.cost() / 2)
                    : Math.min(ProtocolLimits.READ_WINDOW_BYTES, size + oldest.cost() / 2);
        }
    }
}
