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

/** Stores the objects of one resource on one simulated edge, with their recent changes and their watchers. */
final class ResourceStore {
    private static final int HISTORY = 256;

    /** After a deletion, {@code after} is the object's last state under the version of the deletion. */
    record Change(@Nullable StoredObject before, StoredObject after, boolean isDeletion) {}

    private final NavigableMap<String, StoredObject> objects = new TreeMap<>();
    private final Deque<Change> history = new ArrayDeque<>();
    private final List<Consumer<Change>> watchers = new CopyOnWriteArrayList<>();
    private long compactedVersion;

    @Nullable
    StoredObject get(RequestPath address) {
        return objects.get(address.key());
    }

    /** Returns the objects whose keys sort after this key, in order. */
    Collection<StoredObject> after(String key) {
        return objects.tailMap(key, false).values();
    }

    Change record(StoredObject object, boolean isDeletion) {
        String key = object.address().key();
        Change change = new Change(isDeletion ? objects.remove(key) : objects.put(key, object), object, isDeletion);
        history.add(change);
        if (history.size() > HISTORY) {
            compactedVersion = history.remove().after().version();
        }
        watchers.forEach(watcher -> watcher.accept(change));
        return change;
    }

    List<Change> since(long version) {
        if (version < compactedVersion) {
            throw new StatusException(
                    410, "Expired", "too old resource version: " + version + " (" + compactedVersion + ")");
        }
        return history.stream()
                .filter(change -> change.after().version() > version)
                .toList();
    }

    /** Registers a watcher, and returns the action that removes it. */
    Runnable watch(Consumer<Change> watcher) {
        watchers.add(watcher);
        return () -> watchers.remove(watcher);
    }
}
