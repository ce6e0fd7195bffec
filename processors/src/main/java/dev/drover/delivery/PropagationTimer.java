package dev.drover.delivery;

import dev.drover.core.CopyKey;
import dev.drover.core.Ticker;
import dev.drover.core.copy.DesiredState;
import dev.drover.delivery.rules.Action;
import dev.drover.delivery.rules.RequestOutcome;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Times each change to a copy, over however many exchanges it takes. A hold, a problem or a lost edge stops the clock
 * and resets it: those show as problems, and would drown the time that Drover itself takes.
 */
public final class PropagationTimer {
    private record Journey(long since, boolean isWritten) {}

    private final Ticker ticker;
    private final Map<CopyKey, Journey> underWay = new ConcurrentHashMap<>();

    public PropagationTimer(Ticker ticker) {
        this.ticker = ticker;
    }

    /** Takes one exchange of a copy, which was queued at {@code dueAt}. Gives the time if a write has now arrived. */
    public Optional<Duration> follow(
            CopyKey key, long dueAt, DesiredState desired, Action action, @Nullable RequestOutcome outcome) {
        Journey before = underWay.remove(key);
        if (action instanceof Action.Right) {
            return Optional.ofNullable(before).filter(Journey::isWritten).map(done -> ticker.since(done.since()));
        }
        if (desired instanceof DesiredState.Put && isMoving(action, outcome)) {
            boolean isWritten = outcome instanceof RequestOutcome.Written || (before != null && before.isWritten());
            underWay.put(key, new Journey(before == null ? dueAt : before.since(), isWritten));
        }
        return Optional.empty();
    }

    private static boolean isMoving(Action action, @Nullable RequestOutcome outcome) {
        if (action instanceof Action.Wait wait) {
            return wait.problem() == null && wait.need() != Action.Need.EDGE;
        }
        return outcome != null
                && !(outcome instanceof RequestOutcome.Refused
                        || outcome instanceof RequestOutcome.Unanswered
                        || outcome instanceof RequestOutcome.Lacking);
    }
}
