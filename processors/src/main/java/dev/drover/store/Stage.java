package dev.drover.store;

import dev.drover.model.Dialect;
import dev.drover.model.HubObject;
import dev.drover.model.Rollout;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What is known of one policy that has a rollout, or comes after others. */
final class Stage {
    final Turns waves = new Turns();
    final Turns sequence = new Turns();
    final Course course;
    final String uid;

    volatile Rollout.@Nullable Progress progress;
    Optional<String> cycle = Optional.empty();
    boolean isAtRest;

    /** No review starts before this reading of the ticker, so that a large policy's take only part of a core. */
    long restsUntil;

    Stage(Store store, HubObject policy) {
        Dialect dialect = store.hub().dialects().of(policy.key().kind()).orElseThrow();
        this.course = new Course(store, dialect.savedProgress(policy));
        this.uid = policy.uid();
        this.restsUntil = store.ticker().nanos();
    }
}
