package dev.drover.state;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A log of the keys that have changed, which each reader follows with a {@link Cursor} of its own. It holds a key once,
 * and only until every cursor has passed it. Any thread may write or read.
 */
public final class ChangeLog<K> {
    @GuardedBy("this")
    private final Map<K, Long> changedAt = new HashMap<>();

    @GuardedBy("this")
    private final Map<Cursor, Long> positions = new HashMap<>();

    private volatile long version;

    /** One reader's position in the log. */
    public final class Cursor {
        /** Moves to the end of the log, and returns the keys that it has passed. Other cursors still get them. */
        public List<K> advance() {
            return advanceToEnd(this);
        }
    }

    /** A cursor at the start of what the log still holds. */
    public synchronized Cursor newCursor() {
        Cursor cursor = new Cursor();
        positions.put(cursor, 0L);
        return cursor;
    }

    public synchronized void append(Collection<K> keys) {
        if (!keys.isEmpty()) {
            long next = version + 1;
            keys.forEach(key -> changedAt.put(key, next));
            version = next;
        }
    }

    /** Rises with each append that has a key. */
    public long version() {
        return version;
    }

    private synchronized List<K> advanceToEnd(Cursor cursor) {
        long from = Objects.requireNonNull(positions.put(cursor, version));
        if (from == version) {
            return List.of();
        }
        List<K> keys = changedAt.entrySet().stream()
                .filter(entry -> entry.getValue() > from)
                .map(Map.Entry::getKey)
                .toList();
        long slowest = Collections.min(positions.values());
        changedAt.values().removeIf(at -> at <= slowest);
        return keys;
    }
}
