package dev.drover.render;

import dev.drover.core.copy.DesiredState;
import dev.drover.render.RenderBean.RenderJob;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Holds the latest render job of each copy that waits for the user's transform, with the job's last failure. The
 * exchanges of {@code work:copies} and {@code work:transforms} share it.
 */
public final class PendingRenders {
    private record Pending(RenderJob job, DesiredState.@Nullable Keep failure) {
        boolean isFor(RenderJob other) {
            return job.variant().equals(other.variant());
        }
    }

    private final CopyQueries copies;
    private final Map<TransformBean.Key, Pending> byCopy = new ConcurrentHashMap<>();

    public PendingRenders(CopyQueries copies) {
        this.copies = copies;
    }

    /** Adds a job in place of the copy's job for other inputs. Returns this job's failure, if it has failed before. */
    Optional<DesiredState.Keep> add(RenderJob job) {
        Pending kept = byCopy.merge(job.key(), new Pending(job, null), (old, next) -> old.isFor(job) ? old : next);
        return Optional.ofNullable(kept.failure());
    }

    /** Empty once the copy has been rendered, or is no longer wanted. */
    Optional<RenderJob> find(TransformBean.Key key) {
        Predicate<CopyState> isNeeded = copy -> key.isFromRevision() ? copy.fromRevision() != null : copy.isWanted();
        Pending pending =
                byCopy.computeIfPresent(key, (same, old) -> copies.matches(key.copy(), isNeeded) ? old : null);
        return Optional.ofNullable(pending).map(Pending::job);
    }

    /** Records the result of a job. A newer job of the same copy stays pending. */
    void finish(RenderJob job, DesiredState desired) {
        byCopy.computeIfPresent(job.key(), (key, old) -> {
            if (!old.isFor(job)) {
                return old;
            }
            return desired instanceof DesiredState.Keep failure ? new Pending(job, failure) : null;
        });
    }

    void remove(TransformBean.Key key) {
        byCopy.remove(key);
    }
}
