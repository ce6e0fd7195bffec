package dev.drover.delivery.fields;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.drover.core.CanonicalJson;
import dev.drover.core.copy.DesiredState;

/** Remembers how each render compares with a footprint, since most edges give the same. */
public final class DriftResultCache {
    private record Known(CanonicalJson footprint, DriftResult fit) {}

    private final Cache<DesiredState.Put, Known> last =
            Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

    public DriftResult of(DesiredState.Put put, CanonicalJson footprint) {
        Known known = last.getIfPresent(put);
        if (known == null || !known.footprint().equals(footprint)) {
            known = new Known(footprint, DriftResult.of(put, footprint));
            last.put(put, known);
        }
        return known.fit();
    }
}
