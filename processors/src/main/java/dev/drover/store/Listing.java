package dev.drover.store;

import dev.drover.model.Problem;
import dev.drover.model.Reason;
import org.jspecify.annotations.Nullable;

/** How far a cache can be trusted for one kind. The problem is there exactly when the listing has failed. */
public record Listing(boolean isComplete, @Nullable Problem problem) {
    public static final Listing PENDING = new Listing(false, null);
    public static final Listing COMPLETE = new Listing(true, null);

    public static Listing failed(Reason reason, String cause) {
        return new Listing(false, new Problem(reason, cause));
    }

    public boolean isPending() {
        return equals(PENDING);
    }
}
