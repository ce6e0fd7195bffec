package dev.drover.monitor.history;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.ObjectKey;
import dev.drover.monitor.rules.Since;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * When the copies on one edge entered their states. It keeps a limited number of times, and those of problems for
 * longest. Of the times that it drops, it keeps the latest for each state, since which each such copy has at least
 * been in that state. The queue {@code census} records, and the page's thread reads.
 */
public final class CopyTimes {
    private record Entry(String state, Since since) {}

    /** The copies that have a problem, or have had one and not been ready since. The oldest entry comes first. */
    @GuardedBy("this")
    private final Map<ObjectKey, Entry> troubled = new LinkedHashMap<>();

    @GuardedBy("this")
    private final Map<ObjectKey, Entry> others = new LinkedHashMap<>();

    @GuardedBy("this")
    private final Map<String, Long> latestDropped = new HashMap<>();

    /** Records that a copy has entered a state, and then drops times until at most {@code limit} are left. */
    public synchronized void record(ObjectKey object, String state, Since since, boolean isTroubled, int limit) {
        troubled.remove(object);
        others.remove(object);
        // After a start, millions of copies have only a time of "at least", which needs no entry of its own.
        if (!isTroubled && !since.isExact()) {
            latestDropped.merge(state, since.time(), Math::max);
            return;
        }
        (isTroubled ? troubled : others).put(object, new Entry(state, since));

        while (troubled.size() + others.size() > limit) {
            var oldest = (others.isEmpty() ? troubled : others).values().iterator();
            Entry dropped = oldest.next();
            oldest.remove();
            latestDropped.merge(dropped.state(), dropped.since().time(), Math::max);
        }
    }

    public synchronized boolean isTroubled(ObjectKey object) {
        return troubled.containsKey(object);
    }

    /** {@code state} must be the one that was last recorded for the copy. */
    public synchronized Optional<Since> since(ObjectKey object, String state) {
        Entry entry = troubled.getOrDefault(object, others.get(object));
        if (entry == null) {
            return Optional.ofNullable(latestDropped.get(state)).map(Since::atLeast);
        }
        return entry.state().equals(state) ? Optional.of(entry.since()) : Optional.empty();
    }
}
