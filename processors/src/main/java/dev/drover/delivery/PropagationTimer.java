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
 * Measures how long a change takes to reach a copy, over however many exchanges that needs. A hold, a problem or a lost
 * edge cancels the measurement: those show as problems, and would hide the time that Drover itself takes.
 */
public final class PropagationTimer {
    private record Measurement(long since, boolean isWritten) {}

    private final Ticker ticker;
    private final Map<CopyKey, Measurement> inProgress = new ConcurrentHashMap<>();

    public PropagationTimer(Ticker ticker) {
        this.ticker = ticker;
    }

    /** Records one exchange of a copy that was queued at {@code dueAt}. Returns the time once a write is confirmed. */
    public Optional<Duration> record(
            CopyKey key, long dueAt, DesiredState desired, Action action, @Nullable RequestOutcome outcome) {
        Measurement before = inProgress.remove(key);
        if (action instanceof Action.InSync) {
            return Optional.ofNullable(before).filter(Measurement::isWritten).map(done -> ticker.since(done.since()));
        }
        if (desired instanceof DesiredState.Put && isProgressing(action, outcome)) {
            boolean isWritten = outcome instanceof RequestOutcome.Written || (before != null && before.isWritten());
            inProgress.put(key, new Measurement(before == null ? dueAt : before.since(), isWritten));
        }
        return Optional.empty();
    }

    private static boolean isProgressing(Action action, @Nullable RequestOutcome outcome) {
        if (action instanceof Action.Wait wait) {
            return wait.problem() == null && wait.need() != Action.Need.EDGE;
        }
        return outcome != null
                && !(outcome instanceof RequestOutcome.Refused
                        || outcome instanceof RequestOutcome.NoResponse
                        || outcome instanceof RequestOutcome.PrerequisiteMissing);
    }
}
