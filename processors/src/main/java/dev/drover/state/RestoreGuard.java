package dev.drover.state;

import dev.drover.core.copy.HubEpoch;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The hub's counter as it was last saved, and the edges whose copies or ledgers show that the hub is behind them.
 *
 * <p>A count <em>covers</em> the hub's changes that Drover had seen before it saved that count. Any backup that has the
 * count therefore has those changes. No change is sent to an edge before a count covers it.
 */
public final class RestoreGuard {
    private static final long NOTHING = -1;

    private final HubCache hub;
    private final Map<String, Long> ahead = new ConcurrentHashMap<>();
    private final AtomicLong editsRequested = new AtomicLong(NOTHING);
    private volatile HubEpoch epoch = HubEpoch.ZERO;
    private volatile long editsCovered = NOTHING;

    public RestoreGuard(HubCache hub) {
        this.hub = hub;
    }

    /** Takes the count with which the hub starts. */
    public void start(HubEpoch saved) {
        epoch = saved;
    }

    public HubEpoch saved() {
        return epoch;
    }

    public long value() {
        return epoch.value();
    }

    /** How many changes of the hub Drover has seen since its start. */
    public long edits() {
        return hub.edits();
    }

    /** Whether the saved count covers the first so many {@link #edits}. */
    public boolean covers(long edits) {
        return editsCovered >= edits;
    }

    /** Whether the counter must be raised before a change is sent. */
    public boolean isDue() {
        return !covers(edits());
    }

    public boolean hasBeenRaised() {
        return editsCovered != NOTHING;
    }

    /** Asks the safeguards route for a raise, for a caller that does not wait. Returns the edits that it will cover. */
    public long requestRaise() {
        return editsRequested.accumulateAndGet(edits(), Math::max);
    }

    public boolean isRaiseRequested() {
        return !covers(editsRequested.get());
    }

    /** Takes a count that another process has saved, and returns the edges that are no longer ahead. */
    public Set<String> raised(HubEpoch saved) {
        return raised(saved, edits());
    }

    /** Takes a newly saved count and the edits that it covers. Returns the edges that are no longer ahead. */
    public synchronized Set<String> raised(HubEpoch saved, long edits) {
        epoch = saved;
        editsCovered = Math.max(editsCovered, edits);
        Set<String> accepted = new HashSet<>(ahead.keySet());
        ahead.values().removeIf(seen -> !saved.isForeign(seen));
        accepted.removeAll(ahead.keySet());
        return accepted;
    }

    /** Notes the count that a copy or an edge's ledger carries. */
    public synchronized void saw(String edge, long carried) {
        if (epoch.isForeign(carried)) {
            ahead.merge(edge, carried, Math::max);
        }
    }

    /** Notes the one count that stands for all of a pull edge's copies. */
    public synchronized void replace(String edge, long told) {
        ahead.compute(edge, (same, old) -> epoch.isForeign(told) ? Long.valueOf(told) : null);
    }

    /** Whether the hub is behind this edge. */
    public boolean isBehind(String edge) {
        return ahead.containsKey(edge);
    }

    public List<Long> foreignCounts() {
        return List.copyOf(ahead.values());
    }

    public void forget(String edge) {
        ahead.remove(edge);
    }
}
