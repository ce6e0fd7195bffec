package dev.drover.state.table;

import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The records of the copy index, in a {@link CopyColumn} for each object. Each edge lists its columns by namespace,
 * so that a question about one namespace reads no other. The index writes the table under its lock, and any thread may
 * read it without one.
 */
public final class CopyTable<T> {

    /** An edge that has records. Its number goes to another edge once it has none. */
    private static final class EdgeCopies<T> {
        final String name;
        final int number;
        final Map<String, ColumnList<T>> byNamespace = new ConcurrentHashMap<>(2);
        final AtomicInteger count = new AtomicInteger();
        volatile long changedAt;

        EdgeCopies(String name, int number) {
            this.name = name;
            this.number = number;
        }

        /** The count is read last, so that a reader never takes the record of the number's next edge. */
        @Nullable
        T recordIn(CopyColumn<T> column) {
            T copy = column.get(number);
            return count.get() > 0 ? copy : null;
        }
    }

    /** The first {@code size} columns. A later list may share the array, since it only appends. */
    @SuppressWarnings("ArrayRecordComponent")
    private record ColumnList<T>(CopyColumn<T>[] columns, int size, int removed) {
        @SuppressWarnings({"unchecked", "rawtypes"})
        static <T> ColumnList<T> of(List<CopyColumn<T>> columns) {
            return new ColumnList<T>(columns.toArray(new CopyColumn[0]), columns.size(), 0);
        }

        ColumnList<T> plus(CopyColumn<T> column) {
            CopyColumn<T>[] room = size < columns.length ? columns : Arrays.copyOf(columns, size + size / 2 + 1);
            room[size] = column;
            return new ColumnList<>(room, size + 1, removed);
        }

        Stream<CopyColumn<T>> stream() {
            return Arrays.stream(columns, 0, size);
        }
    }

    private final Map<ObjectKey, CopyColumn<T>> columns = new ConcurrentHashMap<>();
    private final Map<String, EdgeCopies<T>> byEdge = new ConcurrentHashMap<>();
    private final List<String> namesByNumber = new ArrayList<>();
    private final BitSet usedNumbers = new BitSet();
    private final ColumnList<T> none = ColumnList.of(List.of());
    private final Supplier<UnaryOperator<T>> sharing;

    /** The version of every edge that has no records. */
    private volatile long emptyEdgeVersion;

    /** {@code sharing} makes a function for each object, which returns an equal record that edges can share. */
    public CopyTable(Supplier<UnaryOperator<T>> sharing) {
        this.sharing = sharing;
    }

    public @Nullable T get(CopyKey key) {
        EdgeCopies<T> edge = byEdge.get(key.edge());
        CopyColumn<T> column = edge == null ? null : columns.get(key.object());
        return edge == null || column == null ? null : edge.recordIn(column);
    }

    /** Returns the record that is replaced, if any. The edge's version becomes the given one afterwards. */
    public @Nullable T put(CopyKey key, T copy, long version) {
        EdgeCopies<T> edge = byEdge.computeIfAbsent(key.edge(), this::number);
        CopyColumn<T> column = columns.computeIfAbsent(key.object(), object -> new CopyColumn<>(object, sharing.get()));
        T before = column.get(edge.number);
        boolean wasListed = column.isListedBy(edge.number);
        column.put(edge.number, copy);
        if (before == null) {
            ColumnList<T> list = edge.byNamespace.getOrDefault(key.object().namespace(), none);
            edge.byNamespace.put(
                    key.object().namespace(),
                    wasListed ? new ColumnList<>(list.columns, list.size, list.removed - 1) : list.plus(column));
            edge.count.incrementAndGet();
        }
        edge.changedAt = version;
        return before;
    }

    private EdgeCopies<T> number(String name) {
        EdgeCopies<T> edge = new EdgeCopies<>(name, usedNumbers.nextClearBit(0));
        edge.changedAt = emptyEdgeVersion;
        usedNumbers.set(edge.number);
        if (edge.number == namesByNumber.size()) {
            namesByNumber.add(name);
        } else {
            namesByNumber.set(edge.number, name);
        }
        return edge;
    }

    /** Removes a record that exists. */
    public void remove(CopyKey key, long version) {
        EdgeCopies<T> edge = Objects.requireNonNull(byEdge.get(key.edge()));
        Objects.requireNonNull(columns.get(key.object())).remove(edge.number);
        edge.byNamespace.computeIfPresent(
                key.object().namespace(),
                (same, list) -> (list.removed + 1) * 2 > list.size
                        ? compact(list, edge.number)
                        : new ColumnList<>(list.columns, list.size, list.removed + 1));
        if (edge.count.decrementAndGet() == 0) {
            emptyEdgeVersion = version;
            byEdge.remove(key.edge());
            usedNumbers.clear(edge.number);
        }
        edge.changedAt = version;
    }

    /** Drops the columns in which the edge has no record. Null if that leaves none. */
    private @Nullable ColumnList<T> compact(ColumnList<T> list, int edge) {
        List<CopyColumn<T>> kept = new ArrayList<>();
        list.stream().forEach(column -> {
            if (column.get(edge) != null) {
                kept.add(column);
            } else if (column.unlist(edge)) {
                columns.remove(column.object);
            }
        });
        return kept.isEmpty() ? null : ColumnList.of(kept);
    }

    public int count(String edge) {
        EdgeCopies<T> copies = byEdge.get(edge);
        return copies == null ? 0 : copies.count.get();
    }

    public long changedAt(String edge) {
        EdgeCopies<T> copies = byEdge.get(edge);
        return copies == null ? emptyEdgeVersion : copies.changedAt;
    }

    /** Adds the copies that have this key on their edge, and pass the test. Call it under the index's lock. */
    public void collect(ObjectKey object, Predicate<T> test, List<CopyKey> keys) {
        CopyColumn<T> column = Objects.requireNonNull(columns.get(object));
        column.forEach((copy, edge) -> {
            if (test.test(copy)) {
                keys.add(new CopyKey(namesByNumber.get(edge), column.object));
            }
        });
    }

    public Stream<CopyKey> all(BiPredicate<ObjectKey, T> test) {
        return byEdge.keySet().stream().flatMap(edge -> on(edge, test));
    }

    public Stream<CopyKey> on(String name, BiPredicate<ObjectKey, T> test) {
        EdgeCopies<T> edge = byEdge.get(name);
        return edge == null
                ? Stream.empty()
                : edge.byNamespace.values().stream().flatMap(list -> passing(edge, list, test));
    }

    public Stream<CopyKey> in(String name, String namespace, BiPredicate<ObjectKey, T> test) {
        EdgeCopies<T> edge = byEdge.get(name);
        return edge == null ? Stream.empty() : passing(edge, edge.byNamespace.getOrDefault(namespace, none), test);
    }

    public void forEach(String name, BiConsumer<CopyKey, T> action) {
        EdgeCopies<T> edge = byEdge.get(name);
        if (edge != null) {
            edge.byNamespace
                    .values()
                    .forEach(list -> list.stream().forEach(column -> {
                        T copy = edge.recordIn(column);
                        if (copy != null) {
                            action.accept(new CopyKey(edge.name, column.object), copy);
                        }
                    }));
        }
    }

    private Stream<CopyKey> passing(EdgeCopies<T> edge, ColumnList<T> list, BiPredicate<ObjectKey, T> test) {
        return list.stream()
                .filter(column -> {
                    T copy = edge.recordIn(column);
                    return copy != null && test.test(column.object, copy);
                })
                .map(column -> new CopyKey(edge.name, column.object));
    }
}
