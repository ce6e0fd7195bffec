package dev.drover.revision;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.ledger.Gzip;
import java.io.ByteArrayOutputStream;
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
record BlobChunk(String key, String blob, int index, int count, String base64) {
    private static final int MAX_BYTES = 512 * 1024;
    private static final Pattern KEY = Pattern.compile("(\\w+\\.\\w+)\\.(\\d{1,4})\\.(\\d{1,4})\\.(\\w+)");

    /** What the key, and its entry in {@code managedFields}, add to a ConfigMap. */
    private static final int KEY_BYTES = 150;

    static List<BlobChunk> split(String digest, CanonicalJson content) {
        byte[] packed = Gzip.pack(content.text());
        String blob = digest + "." + checksum(packed);
        int count = (packed.length + MAX_BYTES - 1) / MAX_BYTES;
        List<BlobChunk> chunks = new ArrayList<>();
        for (int index = 0; index < count; index++) {
            int from = index * MAX_BYTES;
            byte[] bytes = Arrays.copyOfRange(packed, from, Math.min(packed.length, from + MAX_BYTES));
            String key = blob + "." + index + "." + count + "." + checksum(bytes);
            chunks.add(
                    new BlobChunk(key, blob, index, count, Base64.getEncoder().encodeToString(bytes)));
        }
        return chunks;
    }

    /** Empty if the chunk is damaged. The API server has checked that the value is base64. */
    static Optional<BlobChunk> read(String key, String base64) {
        Matcher parts = KEY.matcher(key);
        if (!parts.matches()
                || !parts.group(4).equals(checksum(Base64.getDecoder().decode(base64)))) {
            return Optional.empty();
        }
        int index = Integer.parseInt(parts.group(2));
        return Optional.of(new BlobChunk(key, parts.group(1), index, Integer.parseInt(parts.group(3)), base64));
    }

    /** The blob that these chunks make up, in this order. Empty if they are no gzipped JSON object. */
    static Optional<CanonicalJson> join(Collection<BlobChunk> chunks) {
        ByteArrayOutputStream whole = new ByteArrayOutputStream();
        chunks.forEach(chunk -> whole.writeBytes(Base64.getDecoder().decode(chunk.base64)));
        return Gzip.unpack(whole.toByteArray(), Json.MAX_TEXT_LENGTH)
                .map(Json::tryParse)
                .filter(JsonNode::isObject)
                .map(CanonicalJson::of);
    }

    private static String checksum(byte[] bytes) {
        CRC32 sum = new CRC32();
        sum.update(bytes);
        return Long.toHexString(sum.getValue());
    }

    String digest() {
        return blob.substring(0, blob.indexOf('.'));
    }

    /** How many bytes the chunk takes in a ConfigMap. */
    int size() {
        return base64.length() / 4 * 3 + KEY_BYTES;
    }
}
