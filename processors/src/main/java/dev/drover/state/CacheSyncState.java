package dev.drover.state;

import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import org.jspecify.annotations.Nullable;

/** Whether a watch cache has listed one kind: pending, complete, or failed with a problem. */
public record CacheSyncState(boolean isComplete, @Nullable Problem problem) {
    public static final CacheSyncState PENDING = new CacheSyncState(false, null);
    public static final CacheSyncState COMPLETE = new CacheSyncState(true, null);

    public static CacheSyncState failed(ProblemReason reason, String cause) {
        return new CacheSyncState(false, new Problem(reason, cause));
    }

    public boolean isPending() {
        return equals(PENDING);
    }
}
