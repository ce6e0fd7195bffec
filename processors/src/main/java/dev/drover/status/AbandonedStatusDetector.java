package dev.drover.status;

import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ticker;
import dev.drover.core.copy.CopyReport;
import dev.drover.report.rules.ReadinessRules;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Detects a status whose external writer, a user's route or a listed hub controller, seems to have been removed: the
 * status is outdated, and nothing has written it for a long time. Drover then overwrites it once. A writer that is
 * still there writes it back, and is not overwritten again until the object is edited, or the status has been right in
 * between. The status queue calls this, for one object from one thread at a time.
 */
final class AbandonedStatusDetector {
    /** Long enough for an external writer that only polls, or that is being restarted. */
    static final Duration MAX_SILENCE = Duration.ofMinutes(15);

    /** What has happened to one object since the external writer last wrote its status. */
    private static final class History {
        /** Null once Drover has overwritten the status, so that the same status counts as a new write. */
        private @Nullable CanonicalJson status;

        private long generation;
        private boolean hasBeenUnready;
        private boolean wasOverwritten;
        private @Nullable Long outdatedSince;
    }

    private final Ticker ticker;
    private final Map<ObjectKey, History> histories = new ConcurrentHashMap<>();

    AbandonedStatusDetector(Ticker ticker) {
        this.ticker = ticker;
    }

    /**
     * How much longer the external writer has to update the status, down to zero. Empty if no write is expected.
     *
     * @param hasSubresource if false, each status write raises the generation, which then does not show an edit
     */
    Optional<Duration> timeLeft(HubObject object, List<CopyReport> targets, boolean hasSubresource) {
        History history = histories.computeIfAbsent(object.key(), same -> new History());
        if (!object.status().equals(history.status)) {
            history.status = object.status();
            history.generation = object.generation();
            history.hasBeenUnready = false;
            history.outdatedSince = null;
        }
        history.hasBeenUnready |=
                targets.stream().anyMatch(target -> target.notReadyProblem().isPresent());
        boolean isEdited = hasSubresource && object.generation() != history.generation;
        boolean isOutdated = isEdited || isOutdated(object, targets, history.hasBeenUnready, hasSubresource);
        history.wasOverwritten &= isOutdated && !isEdited;
        if (!isOutdated || history.wasOverwritten) {
            history.outdatedSince = null;
            return Optional.empty();
        }
        long since = history.outdatedSince == null ? ticker.nanos() : history.outdatedSince;
        history.outdatedSince = since;
        Duration left = MAX_SILENCE.minus(ticker.since(since));
        return Optional.of(left.isNegative() ? Duration.ZERO : left);
    }

    /**
     * A route copies an edge's status, whose generations mean nothing on the hub. A controller describes the hub, where
     * an object may never be ready, so its "not ready" is outdated only if the edges have recovered since.
     */
    private static boolean isOutdated(
            HubObject object, List<CopyReport> targets, boolean hasBeenUnready, boolean hasSubresource) {
        boolean isRoute = !object.statusManagers().routes().isEmpty();
        if (!isRoute && hasSubresource && ReadinessRules.statusIsBehind(object)) {
            return true;
        }
        boolean areEdgesReady = !targets.isEmpty() && targets.stream().allMatch(CopyReport::isReady);
        return ReadinessRules.statusClaimsReady(object) ? !areEdgesReady : areEdgesReady && (isRoute || hasBeenUnready);
    }

    /** Records that Drover has replaced an object's status. */
    void recordWrite(ObjectKey key) {
        History history = histories.get(key);
        if (history != null) {
            history.status = null;
            history.wasOverwritten = true;
        }
    }

    void forget(ObjectKey key) {
        histories.remove(key);
    }
}
