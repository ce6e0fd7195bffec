package dev.drover.rollout;

import dev.drover.spi.RolloutStrategy;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The admissions and the progress of one policy that has a rollout, or comes after others. The {@link
 * RolloutReconciler} writes it under its lock. Other threads read only the admissions and {@code progress}.
 */
final class RolloutState {
    final RolloutAdmissions waves = new RolloutAdmissions();
    final RolloutAdmissions after = new RolloutAdmissions();
    final RolloutTracker tracker;
    final String uid;

    volatile RolloutStrategy.@Nullable Progress progress;
    Optional<String> cycle = Optional.empty();
    boolean isIdle;

    /** No reconcile starts before this reading of the ticker, so that a large policy uses only part of a core. */
    long notBefore;

    RolloutState(String uid, RolloutTracker tracker, long now) {
        this.uid = uid;
        this.tracker = tracker;
        this.notBefore = now;
    }
}
