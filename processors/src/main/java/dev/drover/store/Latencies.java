package dev.drover.store;

import dev.drover.model.CopyKey;
import dev.drover.model.Order;
import dev.drover.model.Ticker;
import dev.drover.plan.Action;
import dev.drover.plan.Outcome;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Times each change to a copy, over however many exchanges it takes. A hold, a problem or a lost edge stops the clock
 * and resets it: those show as problems, and would drown the time that Drover itself takes.
 */
public final class Latencies {
    private record Journey(long since, boolean isWritten) {}

    private final Ticker ticker;
    private final Map<CopyKey, Journey> underWay = new ConcurrentHashMap<>();

    public Latencies(Ticker ticker) {
        this.ticker = ticker;
    }

    /** Takes one exchange of a copy, which was queued at {@code dueAt}. Gives the time if a write has now arrived. */
    public Optional<Duration> follow(CopyKey key, long dueAt, Order order, Action action, @Nullable Outcome outcome) {
        Journey before = underWay.remove(key);
        if (action instanceof Action.Right) {
            return Optional.ofNullable(before).filter(Journey::isWritten).map(done -> ticker.since(done.since()));
        }
        if (order instanceof Order.Put && isMoving(action, outcome)) {
            boolean isWritten = outcome instanceof Outcome.Written || (before != null && before.isWritten());
            underWay.put(key, new Journey(before == null ? dueAt : before.since(), isWritten));
        }
        return Optional.empty();
    }

    private static boolean isMoving(Action action, @Nullable Outcome outcome) {
        if (action instanceof Action.Wait wait) {
            return wait.problem() == null && wait.need() != Action.Need.EDGE;
        }
        return outcome != null
                && !(outcome instanceof Outcome.Refused
                        || outcome instanceof Outcome.Unanswered
                        || outcome instanceof Outcome.Lacking);
    }
}
