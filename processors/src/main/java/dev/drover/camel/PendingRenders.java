package dev.drover.camel;

import dev.drover.model.CopyKey;
import dev.drover.model.Order;
import dev.drover.store.Copies;
import dev.drover.store.Copy;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The latest render job of each copy that waits for the user's transform, with its failure if it has been tried. */
final class PendingRenders {
    private record Pending(RenderJob job, Order.@Nullable Keep failure) {
        boolean isFor(RenderJob other) {
            return job.variant().equals(other.variant());
        }
    }

    private final Copies copies;
    private final Map<CopyKey, Pending> byCopy = new ConcurrentHashMap<>();

    PendingRenders(Copies copies) {
        this.copies = copies;
    }

    /** Replaces the copy's job for any other variant. Returns the failure of this one, if it has failed before. */
    Optional<Order.Keep> add(RenderJob job) {
        return Optional.ofNullable(
                byCopy.merge(job.copy(), new Pending(job, null), (old, next) -> old.isFor(job) ? old : next)
                        .failure());
    }

    /** Empty once the copy has been rendered, or is no longer wanted. */
    Optional<RenderJob> find(CopyKey copy) {
        Pending pending = byCopy.computeIfPresent(
                copy, (key, old) -> copies.get(key).filter(Copy::isWanted).isPresent() ? old : null);
        return Optional.ofNullable(pending).map(Pending::job);
    }

    /** Takes the order that a job came to. A newer job of the copy stays as it is. */
    void finish(RenderJob job, Order order) {
        byCopy.computeIfPresent(job.copy(), (key, old) -> {
            if (!old.isFor(job)) {
                return old;
            }
            return order instanceof Order.Keep failure ? new Pending(job, failure) : null;
        });
    }

    void remove(CopyKey copy) {
        byCopy.remove(copy);
    }
}
