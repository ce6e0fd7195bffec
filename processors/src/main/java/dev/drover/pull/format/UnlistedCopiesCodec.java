package dev.drover.pull.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import dev.drover.ledger.Gzip;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/**
 * Reads and writes the Lease annotation with the reports on copies that no ManifestWork lists: a JSON list in gzip and
 * base64. It is a stored format, and comes from a party that the hub trusts less than itself.
 */
final class UnlistedCopiesCodec {
    /** An API server accepts 256 KiB of annotations, and this annotation may use half. */
    private static final int MAX_PACKED = 128 * 1024;

    private static final int MAX_UNPACKED = 2 << 20;

    private UnlistedCopiesCodec() {}

    /** Empty if the reports do not fit. */
    static Optional<String> pack(List<AgentCopyStatus> unlisted) {
        if (unlisted.isEmpty()) {
            return Optional.of("");
        }
        ArrayNode all = Json.array();
        unlisted.forEach(status -> all.add(status.toNamedJson()));
        return Optional.of(Json.write(all))
                .filter(text -> text.getBytes(StandardCharsets.UTF_8).length <= MAX_UNPACKED)
                .map(text -> Base64.getEncoder().encodeToString(Gzip.pack(text)))
                .filter(packed -> packed.length() <= MAX_PACKED);
    }

    /** Empty if the text is damaged, or exceeds a limit. */
    static Optional<List<AgentCopyStatus>> unpack(String packed) {
        if (packed.isEmpty()) {
            return Optional.of(List.of());
        }
        try {
            return Gzip.unpack(Base64.getDecoder().decode(packed), MAX_UNPACKED)
                    .map(Json::parse)
                    .filter(all -> all.isArray() && all.size() <= AgentHeartbeat.MAX_UNLISTED)
                    .map(all -> all.valueStream()
                            .flatMap(each -> readStatus(each).stream())
                            .toList());
        } catch (IllegalArgumentException | DroverException damaged) {
            return Optional.empty();
        }
    }

    private static Optional<AgentCopyStatus> readStatus(JsonNode report) {
        return AgentCopyStatus.readNamed(report).filter(status -> status.observed() != null && !status.isInSync());
    }
}
