package dev.drover.rollout;

import dev.drover.core.HubObject;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ticker;
import dev.drover.hub.StatusWriter;
import dev.drover.rollout.RolloutWrite.Purpose;
import dev.drover.spi.HubWrite;
import dev.drover.state.DeliveryState;
import dev.drover.state.HubQueries;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;

/**
 * Paces one policy's writes to the hub: the next waits until the watch has shown the last, and a failed one backs off.
 * Only the {@link RolloutReconciler} calls it, under its lock.
 */
final class RolloutWriteTracker {
    /** After a conflict, the watch is about to show the object's newer version. */
    private static final Duration AFTER_CONFLICT = Duration.ofMillis(200);

    private record Awaited(ObjectKey key, Optional<String> versionBefore, long since) {}

    private record Failure(long at, Duration backoff, Optional<String> message) {}

    private final HubQueries hub;
    private final Ticker ticker;
    private final Map<Purpose, Failure> failures = new EnumMap<>(Purpose.class);
    private Optional<Awaited> awaited = Optional.empty();

    RolloutWriteTracker(HubQueries hub, Ticker ticker) {
        this.hub = hub;
        this.ticker = ticker;
    }

    boolean isWatchBehind() {
        awaited = awaited.filter(
                write -> hub.get(write.key()).map(HubObject::resourceVersion).equals(write.versionBefore())
                        && !ticker.hasPassed(DeliveryState.WATCH_TIMEOUT, write.since()));
        return awaited.isPresent();
    }

    boolean isBackingOff(Purpose purpose) {
        Failure last = failures.get(purpose);
        return last != null && !ticker.hasPassed(last.backoff(), last.at());
    }

    /** Why the last write of this purpose failed, unless it merely met a conflict. */
    Optional<String> failure(Purpose purpose) {
        return Optional.ofNullable(failures.get(purpose)).flatMap(Failure::message);
    }

    /** Records the hub's answer, and returns the failure if it is the first in a row. */
    Optional<String> record(RolloutWrite write, StatusWriter.Result result) {
        Purpose purpose = write.purpose();
        if (result.outcome() == StatusWriter.Outcome.WRITTEN) {
            failures.remove(purpose);
            Optional<String> before = write.request() instanceof HubWrite.Change change
                    ? Optional.of(change.object().resourceVersion())
                    : Optional.empty();
            awaited = Optional.of(new Awaited(write.request().key(), before, ticker.nanos()));
            return Optional.empty();
        }
        Optional<String> last = failure(purpose);
        boolean isConflict = result.outcome() == StatusWriter.Outcome.STALE;
        Optional<String> message = isConflict
                ? Optional.empty()
                : Optional.of(MessageText.oneLine("Drover cannot " + purpose.text + ": " + result.detail()));
        failures.put(purpose, new Failure(ticker.nanos(), isConflict ? AFTER_CONFLICT : purpose.backoff, message));
        return message.filter(any -> last.isEmpty());
    }
}
