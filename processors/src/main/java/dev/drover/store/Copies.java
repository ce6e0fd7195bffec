package dev.drover.store;

import dev.drover.model.CopyKey;
import dev.drover.model.ObjectKey;
import dev.drover.model.Problem;
import dev.drover.model.Seen;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Every copy that is wanted or held, by edge and by hub object. */
public final class Copies {
    private final Map<String, Map<ObjectKey, Copy>> byEdge = new ConcurrentHashMap<>();
    private final Map<ObjectKey, Set<CopyKey>> bySource = new HashMap<>();
    private final Set<CopyKey> unwanted = new HashSet<>();
    private final Map<CopyKey, Problem> stuck = new HashMap<>();

    public Optional<Copy> get(CopyKey key) {
        return Optional.ofNullable(byEdge.getOrDefault(key.edge(), Map.of()).get(key.object()));
    }

    /** Starts a record of the copy if there is none. */
    public synchronized Copy track(CopyKey key, ObjectKey source) {
        return get(key).orElseGet(() -> {
            bySource.computeIfAbsent(source, same -> new HashSet<>()).add(key);
            return put(key, Copy.of(source));
        });
    }

    public synchronized Optional<Copy> update(CopyKey key, UnaryOperator<Copy> change) {
        return get(key).map(copy -> put(key, change.apply(copy)));
    }

    private Copy put(CopyKey key, Copy copy) {
        byEdge.computeIfAbsent(key.edge(), same -> new ConcurrentHashMap<>()).put(key.object(), copy);
        stuck.compute(
                key, (same, old) -> copy.isWanted() ? null : copy.progress().problem());
        if (copy.wish() instanceof Copy.Wish.Unwanted) {
            unwanted.add(key);
        } else {
            unwanted.remove(key);
        }
        return copy;
    }

    /** Drops the record if it passes the test, and says whether it did. */
    public synchronized boolean forgetIf(CopyKey key, Predicate<Copy> test) {
        Optional<Copy> found = get(key).filter(test);
        found.ifPresent(copy -> {
            byEdge.computeIfPresent(
                    key.edge(), (same, all) -> all.remove(key.object()) != null && all.isEmpty() ? null : all);
            bySource.computeIfPresent(copy.source(), (same, keys) -> keys.remove(key) && keys.isEmpty() ? null : keys);
            stuck.remove(key);
            unwanted.remove(key);
        });
        return found.isPresent();
    }

    /** Records what a watch shows, and says what changed. */
    public synchronized Optional<Event.Type> saw(CopyKey key, Seen seen) {
        Copy copy = track(key, seen.source());
        Seen before = copy.seen();
        put(key, copy.seeing(seen, versionOf(seen.resourceVersion())));
        Progress.Write write = copy.progress().write();
        boolean wasAwaited = write != null && copy.seenVersion() < write.version();
        if (before == null || wasAwaited || !before.shape().equals(seen.shape())) {
            return Optional.of(Event.Type.CHANGED);
        }
        return before.condition().equals(seen.condition()) ? Optional.empty() : Optional.of(Event.Type.STATUS);
    }

    /** Records that a copy is no longer there, or no longer this hub's, and says whether that is news. */
    public synchronized boolean lost(CopyKey key) {
        Optional<Copy> held = get(key).filter(copy -> copy.seen() != null);
        // Its deletion has a version of its own, later than the last that was seen.
        held.ifPresent(copy -> put(key, copy.seeing(null, copy.seenVersion() + 1)));
        return held.isPresent();
    }

    /** A resource version as a number, or 0 from a server whose versions are not numbers. */
    public static long versionOf(String resourceVersion) {
        try {
            return Long.parseLong(resourceVersion);
        } catch (NumberFormatException opaque) {
            return 0;
        }
    }

    public synchronized List<CopyKey> of(ObjectKey source) {
        return List.copyOf(bySource.getOrDefault(source, Set.of()));
    }

    public Stream<CopyKey> on(String edge, BiPredicate<ObjectKey, Copy> test) {
        return byEdge.getOrDefault(edge, Map.of()).entrySet().stream()
                .filter(entry -> test.test(entry.getKey(), entry.getValue()))
                .map(entry -> new CopyKey(edge, entry.getKey()));
    }

    public Stream<CopyKey> all(BiPredicate<ObjectKey, Copy> test) {
        return byEdge.keySet().stream().flatMap(edge -> on(edge, test));
    }

    void forEach(String edge, BiConsumer<CopyKey, Copy> action) {
        byEdge.getOrDefault(edge, Map.of()).forEach((object, copy) -> action.accept(new CopyKey(edge, object), copy));
    }

    public int count(String edge) {
        return byEdge.getOrDefault(edge, Map.of()).size();
    }

    public synchronized List<CopyKey> unwanted() {
        return List.copyOf(unwanted);
    }

    /** What keeps copies that no policy is known to want on their edges. */
    public synchronized Map<CopyKey, Problem> stuck() {
        return Map.copyOf(stuck);
    }
}
