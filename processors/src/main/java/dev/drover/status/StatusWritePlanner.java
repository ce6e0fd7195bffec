package dev.drover.status;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ticker;
import dev.drover.hub.StatusWrite;
import dev.drover.state.CopyQueries;
import dev.drover.state.HubQueries;
import dev.drover.status.rules.StatusAggregator;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Decides whether a computed status is written now, later or not at all. The three status reconcilers share it, and
 * ask its debouncer and its rate limiter before they compute.
 */
public record StatusWritePlanner(
        HubQueries hub,
        CopyQueries copies,
        StatusDebouncer debouncer,
        StatusRateLimiter rateLimiter,
        StatusWriteHistory history) {
    public StatusWritePlanner(HubQueries hub, CopyQueries copies, StatusDebouncer debouncer, Ticker ticker) {
        this(hub, copies, debouncer, new StatusRateLimiter(ticker), new StatusWriteHistory());
    }

    /** Writes the first candidate that the hub has not found invalid, unless the hub has that status already. */
    StatusDecision plan(HubObject object, List<CanonicalJson> candidates, Duration pause) {
        boolean isCustom = hub.isCustom(object.key().kind());
        Optional<CanonicalJson> changed = history.firstWorthSending(object, candidates)
                .filter(status -> !StatusAggregator.isStored(status, object, isCustom));
        if (changed.isPresent()) {
            return new StatusDecision.Write(new StatusWrite(object, changed.get(), false), pause);
        }
        rateLimiter.recordStored(object, pause);
        return new StatusDecision.None();
    }

    /** Whether {@link StartupStatusGuard} protects the problems in an object's stored status. */
    boolean isGuarded(HubObject object) {
        return debouncer.isStartingUp()
                && StartupStatusGuard.listsUnreconciledCopy(
                        object.key(), object.status().tree(), copies, debouncer::awaitsFirstList);
    }

    /**
     * Plans the write of a status that lists problems, or waits if the status would only drop guarded problems.
     *
     * @param wasGuarded {@link #isGuarded} from before the status was computed, since copies are reconciled meanwhile
     */
    StatusDecision planUnlessGuarded(HubObject object, ObjectNode status, boolean wasGuarded, Duration pause) {
        boolean mustWait = (wasGuarded || isGuarded(object))
                && !StartupStatusGuard.hasOtherChanges(object.status().tree(), status);
        return mustWait ? new StatusDecision.Wait() : plan(object, List.of(CanonicalJson.of(status)), pause);
    }

    void forget(ObjectKey key) {
        history.forget(key);
        debouncer.forget(key);
        rateLimiter.forget(key);
    }
}
