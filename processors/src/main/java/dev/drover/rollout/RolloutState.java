package dev.drover.rollout;

import dev.drover.spi.RolloutStrategy;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What is known of one policy that has a rollout, or comes after others. */
final class RolloutState {
    final RolloutAdmissions waves = new RolloutAdmissions();
    final RolloutAdmissions sequence = new RolloutAdmissions();
    final RolloutTracker course;
    final String uid;

    volatile RolloutStrategy.@Nullable Progress progress;
    Optional<String> cycle = Optional.empty();
    boolean isAtRest;

    /** No review starts before this reading of the ticker, so that a large policy's take only part of a core. */
    long restsUntil;

    RolloutState(String uid, RolloutTracker course, long now) {
        this.uid = uid;
        this.course = course;
        this.restsUntil = now;
    }
}
