package dev.drover.revision;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.ledger.Gzip;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;

/**
 * A slice of one gzipped blob of a revision, which is one key in the {@code binaryData} of a ConfigMap. The key is a
 * stored format: {@code DIGEST.BLOB_CHECKSUM.INDEX.COUNT.CHUNK_CHECKSUM}, with CRC-32 checksums in hexadecimal.
 *
 * @param blob the digest and the checksum of the whole blob. Chunks are joined only if both agree
 */
record BlobChunk(String key, String blob, int index, int count, ByteBuffer bytes) {
    private static final int MAX_BYTES = 512 * 1024;
    private static final Pattern KEY = Pattern.compile("(\\w+\\.\\w+)\\.(\\d{1,4})\\.(\\d{1,4})\\.(\\w+)");

    /** What the key, and its entry in {@code managedFields}, add to a ConfigMap. */
    private static final int KEY_BYTES = 150;

    static List<BlobChunk> split(String digest, CanonicalJson content) {
        byte[] packed = Gzip.pack(content.text());
        String blob = digest + "." + checksum(ByteBuffer.wrap(packed));
        int count = (packed.length + MAX_BYTES - 1) / MAX_BYTES;
        List<BlobChunk> chunks = new ArrayList<>();
        for (int index = 0; index < count; index++) {
            int from = index * MAX_BYTES;
            ByteBuffer bytes =
                    ByteBuffer.wrap(Arrays.copyOfRange(packed, from, Math.min(packed.length, from + MAX_BYTES)));
            chunks.add(
                    new BlobChunk(blob + "." + index + "." + count + "." + checksum(bytes), blob, index, count, bytes));
        }
        return chunks;
    }

    /** Empty if the chunk is damaged. The API server has checked that the value is base64. */
    static Optional<BlobChunk> read(String key, String base64) {
        Matcher parts = KEY.matcher(key);
        ByteBuffer bytes = ByteBuffer.wrap(Base64.getDecoder().decode(base64));
        return parts.matches() && parts.group(4).equals(checksum(bytes))
                ? Optional.of(new BlobChunk(
                        key, parts.group(1), Integer.parseInt(parts.group(2)), Integer.parseInt(parts.group(3)), bytes))
                : Optional.empty();
    }

    /** The blob that these chunks make up, in this order. Empty if they are no gzipped JSON object. */
    static Optional<CanonicalJson> join(Collection<BlobChunk> chunks) {
        ByteBuffer whole = ByteBuffer.allocate(
                chunks.stream().mapToInt(chunk -> chunk.bytes.remaining()).sum());
        chunks.forEach(chunk -> whole.put(chunk.bytes.duplicate()));
        return Gzip.unpack(whole.array(), Json.MAX_TEXT_LENGTH)
                .map(Json::tryParse)
                .filter(JsonNode::isObject)
                .map(CanonicalJson::of);
    }

    private static String checksum(ByteBuffer bytes) {
        CRC32 sum = new CRC32();
        sum.update(bytes.duplicate());
        return Long.toHexString(sum.getValue());
    }

    String digest() {
        return blob.substring(0, blob.indexOf('.'));
    }

    String base64() {
        return Base64.getEncoder().encodeToString(bytes.array());
    }

    int size() {
        return bytes.remaining() + KEY_BYTES;
    }
}
