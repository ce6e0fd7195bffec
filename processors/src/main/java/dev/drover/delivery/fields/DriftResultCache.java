package dev.drover.delivery.fields;

import com.github.benmanes.caffeine.cache.Cache;
import dev.drover.core.CanonicalJson;
import dev.drover.core.IdentityCaches;
import dev.drover.core.copy.DesiredState;

/** Caches the last {@link DriftResult} of each render, because most edges report the same owned fields. Thread-safe. */
public final class DriftResultCache {
    private record Known(CanonicalJson ownedFields, DriftResult result) {}

    private final Cache<DesiredState.Put, Known> last = IdentityCaches.create();

    public DriftResult of(DesiredState.Put put, CanonicalJson ownedFields) {
        Known known = last.getIfPresent(put);
        if (known == null || !known.ownedFields().equals(ownedFields)) {
            known = new Known(ownedFields, DriftResult.of(put, ownedFields));
            last.put(put, known);
        }
        return known.result();
    }
}
