package dev.drover.pull.gateway.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.drover.core.DroverException;
import java.io.ByteArrayOutputStream;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/**
 * Compresses each message by itself, in the zlib format, so that edges can share a compressed message. Any thread may
 * call it. Each thread reuses its zlib state, which costs more to set up than a small message costs to compress.
 */
@SuppressWarnings("ThreadLocalUsage")
public final class MessageCompressor {

    private static final int BUFFER_BYTES = 32 * 1024;

    private final ThreadLocal<Deflater> deflaters = ThreadLocal.withInitial(() -> new Deflater(Deflater.BEST_SPEED));
    private final ThreadLocal<Inflater> inflaters = ThreadLocal.withInitial(Inflater::new);
    private final ThreadLocal<byte[]> buffers = ThreadLocal.withInitial(() -> new byte[BUFFER_BYTES]);

    public byte[] compress(String text) {
        Deflater deflater = deflaters.get();
        byte[] buffer = buffers.get();
        deflater.reset();
        deflater.setInput(text.getBytes(UTF_8));
        deflater.finish();
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        while (!deflater.finished()) {
            all.write(buffer, 0, deflater.deflate(buffer));
        }
        return all.toByteArray();
    }

    /** Throws if the bytes are damaged, or hold more than the limit. */
    public String decompress(byte[] bytes, int limit) {
        Inflater inflater = inflaters.get();
        byte[] buffer = buffers.get();
        inflater.reset();
        inflater.setInput(bytes);
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        try {
            while (!inflater.finished()) {
                int length = inflater.inflate(buffer);
                if (length == 0 && !inflater.finished()) {
                    throw new DroverException("a message is cut short");
                }
                if (all.size() + length > limit) {
                    throw new DroverException("a message is over " + (limit >> 20) + " MiB once decompressed");
                }
                all.write(buffer, 0, length);
            }
        } catch (DataFormatException e) {
            throw new DroverException("a message cannot be decompressed", e);
        }
        return all.toString(UTF_8);
    }
}
