package dev.drover.benchmark.simulator;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The objects of one type on one simulated edge, their latest changes, and who watches them. */
final class ResourceStore {
    private static final int HISTORY = 256;

    /** After a deletion, {@code after} is the object's last state under the version of the deletion. */
    record Change(@Nullable StoredObject before, StoredObject after, boolean isDeletion) {}

    private final NavigableMap<String, StoredObject> objects = new TreeMap<>();
    private final Deque<Change> history = new ArrayDeque<>();
    private final List<Consumer<Change>> watchers = new CopyOnWriteArrayList<>();
    private long forgotten;

    @Nullable
    StoredObject get(RequestPath address) {
        return objects.get(address.key());
    }

    /** In the order of their keys, starting after this one. */
    Collection<StoredObject> after(String key) {
        return objects.tailMap(key, false).values();
    }

    Change record(StoredObject object, boolean isDeletion) {
        String key = object.address().key();
        Change change = new Change(isDeletion ? objects.remove(key) : objects.put(key, object), object, isDeletion);
        history.add(change);
        if (history.size() > HISTORY) {
            forgotten = history.remove().after().version();
        }
        watchers.forEach(watcher -> watcher.accept(change));
        return change;
    }

    List<Change> since(long version) {
        if (version < forgotten) {
            throw new StatusException(410, "Expired", "too old resource version: " + version + " (" + forgotten + ")");
        }
        return history.stream()
                .filter(change -> change.after().version() > version)
                .toList();
    }

    /** Returns what ends the watch. */
    Runnable watch(Consumer<Change> watcher) {
        watchers.add(watcher);
        return () -> watchers.remove(watcher);
    }
}
