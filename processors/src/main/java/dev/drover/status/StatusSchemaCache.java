package dev.drover.status;

import dev.drover.core.ApiResource;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.state.HubQueries;
import dev.drover.status.rules.StatusSchema;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Reads the status schema of each custom kind once for each revision of its CRD, which can be large. */
final class StatusSchemaCache {
    private record Read(String revision, String version, StatusSchema schema) {}

    private final HubQueries hub;
    private final Map<Kind, Read> reads = new ConcurrentHashMap<>();

    StatusSchemaCache(HubQueries hub) {
        this.hub = hub;
    }

    StatusSchema of(Kind kind) {
        ApiResource resource = hub.catalog().find(kind).orElse(null);
        HubObject definition =
                resource == null ? null : hub.get(resource.definition()).orElse(null);
        if (resource == null || definition == null) {
            reads.remove(kind);
            return StatusSchema.NONE;
        }
        String version = resource.preferredVersion();
        Read read = reads.get(kind);
        if (read == null
                || !read.revision().equals(definition.revision())
                || !read.version().equals(version)) {
            read = new Read(
                    definition.revision(),
                    version,
                    StatusSchema.of(definition.content().tree(), version));
            reads.put(kind, read);
        }
        return read.schema();
    }
}
