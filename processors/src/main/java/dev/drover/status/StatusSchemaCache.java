package dev.drover.status;

import dev.drover.core.ApiResource;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.state.HubQueries;
import dev.drover.status.rules.StatusSchema;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Caches each custom kind's status schema for one revision of its CRD, which can be large. Thread-safe. */
final class StatusSchemaCache {
    private record Entry(String revision, String version, StatusSchema schema) {}

    private final HubQueries hub;
    private final Map<Kind, Entry> entries = new ConcurrentHashMap<>();

    StatusSchemaCache(HubQueries hub) {
        this.hub = hub;
    }

    StatusSchema of(Kind kind) {
        ApiResource resource = hub.discovery().find(kind).orElse(null);
        HubObject crd = resource == null ? null : hub.get(resource.crdKey()).orElse(null);
        if (resource == null || crd == null) {
            entries.remove(kind);
            return StatusSchema.NONE;
        }
        String version = resource.preferredVersion();
        String revision = crd.revision();
        Entry entry = entries.get(kind);
        if (entry == null || !revision.equals(entry.revision()) || !version.equals(entry.version())) {
            entry = new Entry(revision, version, StatusSchema.of(crd.content().tree(), version));
            entries.put(kind, entry);
        }
        return entry.schema();
    }
}
