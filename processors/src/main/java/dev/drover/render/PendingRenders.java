package dev.drover.render;

import dev.drover.core.CopyKey;
import dev.drover.core.copy.DesiredState;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The latest render job of each copy that waits for the user's transform, with its failure if it has been tried. */
public final class PendingRenders {
    private record Pending(RenderJob job, DesiredState.@Nullable Keep failure) {
        boolean isFor(RenderJob other) {
            return job.variant().equals(other.variant());
        }
    }

    private final CopyQueries copies;
    private final Map<CopyKey, Pending> byCopy = new ConcurrentHashMap<>();

    public PendingRenders(CopyQueries copies) {
        this.copies = copies;
    }

    /** Replaces the copy's job for any other variant. Returns the failure of this one, if it has failed before. */
    Optional<DesiredState.Keep> add(RenderJob job) {
        return Optional.ofNullable(
                byCopy.merge(job.copy(), new Pending(job, null), (old, next) -> old.isFor(job) ? old : next)
                        .failure());
    }

    /** Empty once the copy has been rendered, or is no longer wanted. */
    Optional<RenderJob> find(CopyKey copy) {
        Pending pending = byCopy.computeIfPresent(
                copy, (key, old) -> copies.get(key).filter(CopyState::isWanted).isPresent() ? old : null);
        return Optional.ofNullable(pending).map(Pending::job);
    }

    /** Takes the order that a job came to. A newer job of the copy stays as it is. */
    void finish(RenderJob job, DesiredState desired) {
        byCopy.computeIfPresent(job.copy(), (key, old) -> {
            if (!old.isFor(job)) {
                return old;
            }
            return desired instanceof DesiredState.Keep failure ? new Pending(job, failure) : null;
        });
    }

    void remove(CopyKey copy) {
        byCopy.remove(copy);
    }
}
