package dev.drover.rollout;

import dev.drover.core.HubObject;
import dev.drover.core.Ticker;
import dev.drover.placement.PlacementIndex;
import dev.drover.spi.Dialect;
import dev.drover.spi.RolloutStrategy;
import dev.drover.state.CopyQueries;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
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

    RolloutState(
            HubQueries hub,
            PlacementIndex placements,
            CopyQueries copies,
            EdgeStateQueries edgeStates,
            Ticker ticker,
            HubObject policy) {
        Dialect dialect = hub.dialects().of(policy.key().kind()).orElseThrow();
        this.course = new RolloutTracker(hub, placements, copies, edgeStates, ticker, dialect.savedProgress(policy));
        this.uid = policy.uid();
        this.restsUntil = ticker.nanos();
    }
}
