package dev.drover.plan;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.drover.model.Document;
import dev.drover.model.Order;

/** Remembers how each render compares with a footprint, since most edges give the same. */
final class Fits {
    private record Known(Document footprint, Fit fit) {}

    private final Cache<Order.Put, Known> last =
            Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

    Fit of(Order.Put put, Document footprint) {
        Known known = last.getIfPresent(put);
        if (known == null || !known.footprint().equals(footprint)) {
            known = new Known(footprint, Fit.of(put, footprint));
            last.put(put, known);
        }
        return known.fit();
    }
}
