package dev.drover.state;

import dev.drover.core.copy.HubEpoch;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Detects a hub that was restored from a backup, by comparing the hub's saved counter with those that the edges' copies
 * and ledgers carry. The edge watches and the safeguard reconciler write it, and any thread may read it.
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

    /** Sets the count that the hub's ledger has at the start. */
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

    /** Asks the safeguards route to raise the counter, without waiting. Returns the edits that the raise will cover. */
    public long requestRaise() {
        return editsRequested.accumulateAndGet(edits(), Math::max);
    }

    public boolean isRaiseRequested() {
        return !covers(editsRequested.get());
    }

    /** Records a count that another process has saved, and returns the edges that are no longer ahead. */
    public Set<String> recordRaised(HubEpoch saved) {
        return recordRaised(saved, edits());
    }

    /** Records a newly saved count and the edits that it covers. Returns the edges that are no longer ahead. */
    public synchronized Set<String> recordRaised(HubEpoch saved, long edits) {
        epoch = saved;
        editsCovered = Math.max(editsCovered, edits);
        Set<String> accepted = new HashSet<>(ahead.keySet());
        ahead.values().removeIf(carriedCount -> !saved.isForeign(carriedCount));
        accepted.removeAll(ahead.keySet());
        return accepted;
    }

    /** Records the count that a copy or an edge's ledger carries. */
    public synchronized void recordObserved(String edge, long carried) {
        if (epoch.isForeign(carried)) {
            ahead.merge(edge, carried, Math::max);
        }
    }

    /** Records the one count that an agent reports for all of its edge's copies. */
    public synchronized void recordReported(String edge, long reported) {
        ahead.compute(edge, (same, old) -> epoch.isForeign(reported) ? Long.valueOf(reported) : null);
    }

    public boolean isBehind(String edge) {
        return ahead.containsKey(edge);
    }

    /** The counts on the edges that are ahead, none of which this hub has issued. */
    public List<Long> foreignCounts() {
        return List.copyOf(ahead.values());
    }

    public void forget(String edge) {
        ahead.remove(edge);
    }
}
