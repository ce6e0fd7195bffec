package dev.drover.gateway.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.buffer.Buffer;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The bodies of a request for snapshots. The request is a JSON list of edges' names. The response has each edge's name
 * and then its snapshot, both after their length in four bytes, and ends with an empty name.
 */
public final class SnapshotCodec {
    /** The most edges of one request. A command that wants more makes several, and so holds few snapshots at a time. */
    public static final int MAX_EDGES = 250;

    private SnapshotCodec() {}

    public static Buffer entry(String edge, byte[] snapshot) {
        byte[] name = edge.getBytes(UTF_8);
        return Buffer.buffer(2 * Integer.BYTES + name.length + snapshot.length)
                .appendInt(name.length)
                .appendBytes(name)
                .appendInt(snapshot.length)
                .appendBytes(snapshot);
    }

    public static Buffer end() {
        return Buffer.buffer(Integer.BYTES).appendInt(0);
    }

    /** The snapshots by edge. Empty unless the response is complete. */
    public static Optional<Map<String, byte[]>> read(byte[] response) {
        ByteBuffer rest = ByteBuffer.wrap(response);
        Map<String, byte[]> snapshots = new LinkedHashMap<>();
        try {
            for (byte[] name = next(rest); name.length > 0; name = next(rest)) {
                snapshots.put(new String(name, UTF_8), next(rest));
            }
            return Optional.of(snapshots);
        } catch (BufferUnderflowException cutShort) {
            return Optional.empty();
        }
    }

    private static byte[] next(ByteBuffer rest) {
        int length = rest.getInt();
        if (length < 0 || length > rest.remaining()) {
            throw new BufferUnderflowException();
        }
        byte[] bytes = new byte[length];
        rest.get(bytes);
        return bytes;
    }
}
