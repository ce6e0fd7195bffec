package dev.drover.store;

import dev.drover.model.Ticker;
import dev.drover.plan.Count;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The hub's counter as it was last saved, and the edges whose copies show that the hub is behind them. */
public final class Counter {
    /** A change that follows a raise this closely goes without another. */
    private static final Duration FRESH = Duration.ofSeconds(10);

    private final Ticker ticker;
    private final HubStore hub;
    private final Map<String, Long> ahead = new ConcurrentHashMap<>();
    private volatile Count count = Count.ZERO;
    private volatile OptionalLong raisedAt = OptionalLong.empty();

    private volatile long editsCovered;

    Counter(Ticker ticker, HubStore hub) {
        this.hub = hub;
        this.ticker = ticker;
    }

    /** Takes the count with which the hub starts. */
    public void start(Count saved) {
        count = saved;
    }

    public Count saved() {
        return count;
    }

    public long value() {
        return count.value();
    }

    /**
     * Whether it must be raised before a write. A repair or a retry sends nothing new, and so costs the hub nothing.
     */
    public boolean isDue() {
        OptionalLong raised = raisedAt;
        return raised.isEmpty() || (ticker.hasPassed(FRESH, raised.getAsLong()) && hub.edits() != editsCovered);
    }

    public boolean hasBeenRaised() {
        return raisedAt.isPresent();
    }

    /** Takes a count that has just been saved, and returns the edges that are no longer ahead. */
    public synchronized Set<String> raised(Count saved) {
        count = saved;
        editsCovered = hub.edits();
        raisedAt = OptionalLong.of(ticker.nanos());
        Set<String> accepted = new HashSet<>(ahead.keySet());
        ahead.values().removeIf(seen -> !saved.isForeign(seen));
        accepted.removeAll(ahead.keySet());
        return accepted;
    }

    /** Notes the count that a copy carries. */
    public synchronized void saw(String edge, long carried) {
        if (count.isForeign(carried)) {
            ahead.merge(edge, carried, Math::max);
        }
    }

    /** Notes the one count that stands for all of a pull edge's copies. */
    public synchronized void replace(String edge, long told) {
        ahead.compute(edge, (same, old) -> count.isForeign(told) ? Long.valueOf(told) : null);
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
