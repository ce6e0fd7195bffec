package dev.drover.pull.gateway.protocol;

/** The limits of the gateway's protocol. A peer that exceeds one loses its connection. */
public final class ProtocolLimits {

    /** A frame counts as a sign of life, so a link must carry this many bytes between two heartbeats. */
    public static final int FRAME_BYTES = 16 * 1024;

    /** One message from an agent, both as it is sent and once it is decompressed. */
    public static final int AGENT_MESSAGE_BYTES = 4 << 20;

    /** One message from the gateway, both as it is sent and once it is decompressed. */
    public static final int GATEWAY_MESSAGE_BYTES = 64 << 20;

    /** The orders that an agent may say it holds. */
    public static final int HELD_ORDERS = 100_000;

    /** The text of those orders, and likewise that of all the reports of one edge. */
    public static final int EDGE_CHARS = 128 << 20;

    /** The reads of its edge that an agent serves at once: the proxy's, and the watches of {@code collect}. */
    public static final int READS = 448;

    /** The most bytes of one read's response that an agent may have sent without their acknowledgement. */
    public static final int READ_WINDOW_BYTES = 512 * 1024;

    /** A list of manifests, orders or reports is cut into messages of about this many characters. */
    static final int BATCH_CHARS = 256 * 1024;

    private ProtocolLimits() {}
}
