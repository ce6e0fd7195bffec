package dev.drover.monitor.rules;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.Ticker;
import dev.drover.monitor.rules.ProblemSnapshot.Entry;
import dev.drover.monitor.rules.ProblemSnapshot.ProblemId;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Decides which problems and recoveries one {@code problem-source} consumer has yet to emit. A change must last for a
 * minimum time, so that a short-lived problem is never sent. The consumer's queue calls this, one key at a time.
 */
public final class ProblemNotifier {
    /** The start or the end of a problem. {@code since} is the ticker's reading when that was first observed. */
    public record Notification(ProblemId id, Entry entry, boolean isRecovery, long since) {}

    private final Ticker ticker;
    private final Duration minDuration;

    @GuardedBy("this")
    private final Map<ProblemId, Entry> sent = new HashMap<>();

    @GuardedBy("this")
    private Map<ProblemId, Notification> pending = new HashMap<>();

    public ProblemNotifier(Ticker ticker, Duration minDuration) {
        this.ticker = ticker;
        this.minDuration = minDuration;
    }

    /** Compares a snapshot with what has been sent, and returns the problems that have a new notification pending. */
    public synchronized Set<ProblemId> review(ProblemSnapshot snapshot) {
        Map<ProblemId, Notification> next = new HashMap<>();
        snapshot.problems().forEach((id, entry) -> {
            if (sent.replace(id, entry) == null) {
                next.put(id, notification(id, entry, false));
            }
        });
        sent.forEach((id, entry) -> {
            if (snapshot.hasEnded(id, entry)) {
                next.put(id, notification(id, entry, true));
            }
        });
        Set<ProblemId> fresh = new HashSet<>(next.keySet());
        fresh.removeAll(pending.keySet());
        pending = next;
        return fresh;
    }

    @GuardedBy("this")
    private Notification notification(ProblemId id, Entry entry, boolean isRecovery) {
        Notification before = pending.get(id);
        return new Notification(id, entry, isRecovery, before == null ? ticker.nanos() : before.since());
    }

    public synchronized Optional<Notification> pendingFor(ProblemId id) {
        return Optional.ofNullable(pending.get(id));
    }

    /** How much longer the change must last before the notification is sent. Zero if it is due. */
    public Duration timeUntilDue(Notification notification) {
        Duration left = minDuration.minus(ticker.since(notification.since()));
        return left.isNegative() ? Duration.ZERO : left;
    }

    /** Records that the consumer has taken a notification. No review may have run since it was looked up. */
    public synchronized void markSent(Notification notification) {
        pending.remove(notification.id());
        sent.compute(notification.id(), (same, old) -> notification.isRecovery() ? null : notification.entry());
    }
}
