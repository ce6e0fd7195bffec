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
 * Tells when the route or listed controller that keeps a status may have been removed: the status is outdated, and
 * nothing has written it for a long time. Drover then overwrites it once. A keeper that is still there writes it back,
 * and is not overwritten again until the object is edited, or the status has been right in between.
 *
 * <p>For one object, it is called by one thread at a time.
 */
final class AbandonedStatusDetector {
    /** It allows for a keeper that only polls, or that is being restarted. */
    static final Duration LONGEST_SILENCE = Duration.ofMinutes(15);

    /** What has happened to one object since its keeper last wrote. */
    private static final class History {
        /** Null once Drover has overwritten it, so that the same status counts as a new write. */
        private @Nullable CanonicalJson status;

        private long generation;
        private boolean hasHadObstacle;
        private boolean wasOverwritten;
        private @Nullable Long outdatedSince;
    }

    private final Ticker ticker;
    private final Map<ObjectKey, History> histories = new ConcurrentHashMap<>();

    AbandonedStatusDetector(Ticker ticker) {
        this.ticker = ticker;
    }

    /**
     * How much longer the keeper has to write the status; zero once its time is up. Empty if no write is expected.
     *
     * @param hasSubresource if not, each status write raises the generation, which then tells of no edit
     */
    Optional<Duration> timeLeft(HubObject object, List<CopyReport> targets, boolean hasSubresource) {
        History history = histories.computeIfAbsent(object.key(), same -> new History());
        if (!object.status().equals(history.status)) {
            history.status = object.status();
            history.generation = object.generation();
            history.hasHadObstacle = false;
            history.outdatedSince = null;
        }
        history.hasHadObstacle |=
                targets.stream().anyMatch(target -> target.obstacle().isPresent());
        boolean isEdited = hasSubresource && object.generation() != history.generation;
        boolean isOutdated = isEdited || isOutdated(object, targets, history.hasHadObstacle, hasSubresource);
        history.wasOverwritten &= isOutdated && !isEdited;
        if (!isOutdated || history.wasOverwritten) {
            history.outdatedSince = null;
            return Optional.empty();
        }
        long since = history.outdatedSince == null ? ticker.nanos() : history.outdatedSince;
        history.outdatedSince = since;
        Duration left = LONGEST_SILENCE.minus(ticker.since(since));
        return Optional.of(left.isNegative() ? Duration.ZERO : left);
    }

    /**
     * A route copies an edge's status, whose generations mean nothing on the hub. A controller speaks of the hub, where
     * an object may never be ready, so its "not ready" is in question only if the edges have recovered since.
     */
    private static boolean isOutdated(
            HubObject object, List<CopyReport> targets, boolean hasHadObstacle, boolean hasSubresource) {
        boolean isRoute = !object.statusManagers().routes().isEmpty();
        if (!isRoute && hasSubresource && ReadinessRules.isBehind(object)) {
            return true;
        }
        boolean areEdgesReady = !targets.isEmpty() && targets.stream().allMatch(CopyReport::isReady);
        return ReadinessRules.isClaimedBy(object) ? !areEdgesReady : areEdgesReady && (isRoute || hasHadObstacle);
    }

    /** Drover has replaced the status of this object. */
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
