package dev.drover.state;

import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The records of a {@link CopyIndex}, by edge and then by namespace, so that a question about one namespace reads no
 * other. The index writes it under its lock, and any thread may read it without one.
 */
final class CopyTable {

    private static final class EdgeCopies {
        final Map<String, Map<ObjectKey, CopyState>> byNamespace = new ConcurrentHashMap<>();
        final AtomicInteger count = new AtomicInteger();
    }

    private final Map<String, EdgeCopies> byEdge = new ConcurrentHashMap<>();

    @Nullable
    CopyState get(CopyKey key) {
        return namespacesOn(key.edge())
                .getOrDefault(key.object().namespace(), Map.of())
                .get(key.object());
    }

    /** Returns the record that is replaced, if any. */
    @Nullable
    CopyState put(CopyKey key, CopyState copy) {
        EdgeCopies edge = byEdge.computeIfAbsent(key.edge(), same -> new EdgeCopies());
        CopyState before = edge.byNamespace
                .computeIfAbsent(key.object().namespace(), same -> new ConcurrentHashMap<>(2))
                .put(key.object(), copy);
        if (before == null) {
            edge.count.incrementAndGet();
        }
        return before;
    }

    /** Removes a record that exists. */
    void remove(CopyKey key) {
        EdgeCopies edge = Objects.requireNonNull(byEdge.get(key.edge()));
        edge.byNamespace.computeIfPresent(
                key.object().namespace(),
                (same, all) -> all.remove(key.object()) != null && all.isEmpty() ? null : all);
        if (edge.count.decrementAndGet() == 0) {
            byEdge.remove(key.edge());
        }
    }

    int count(String edge) {
        EdgeCopies copies = byEdge.get(edge);
        return copies == null ? 0 : copies.count.get();
    }

    Stream<CopyKey> all(BiPredicate<ObjectKey, CopyState> test) {
        return byEdge.keySet().stream().flatMap(edge -> on(edge, test));
    }

    Stream<CopyKey> on(String edge, BiPredicate<ObjectKey, CopyState> test) {
        return namespacesOn(edge).values().stream().flatMap(records -> passing(edge, records, test));
    }

    Stream<CopyKey> in(String edge, String namespace, BiPredicate<ObjectKey, CopyState> test) {
        return passing(edge, namespacesOn(edge).getOrDefault(namespace, Map.of()), test);
    }

    void forEach(String edge, BiConsumer<CopyKey, CopyState> action) {
        for (Map<ObjectKey, CopyState> records : namespacesOn(edge).values()) {
            records.forEach((object, copy) -> action.accept(new CopyKey(edge, object), copy));
        }
    }

    private Map<String, Map<ObjectKey, CopyState>> namespacesOn(String edge) {
        EdgeCopies copies = byEdge.get(edge);
        return copies == null ? Map.of() : copies.byNamespace;
    }

    private static Stream<CopyKey> passing(
            String edge, Map<ObjectKey, CopyState> records, BiPredicate<ObjectKey, CopyState> test) {
        return records.entrySet().stream()
                .filter(entry -> test.test(entry.getKey(), entry.getValue()))
                .map(entry -> new CopyKey(edge, entry.getKey()));
    }
}
