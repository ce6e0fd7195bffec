package dev.drover.state;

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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The records of a {@link CopyIndex}, in a {@link CopyColumn} for each object. Each edge lists its columns by namespace,
 * so that a question about one namespace reads no other. The index writes the table under its lock, and any thread may
 * read it without one.
 */
final class CopyTable {

    /** An edge that has records. Its number goes to another edge once it has none. */
    private static final class EdgeCopies {
        final String name;
        final int number;
        final Map<String, ColumnList> byNamespace = new ConcurrentHashMap<>(2);
        final AtomicInteger count = new AtomicInteger();
        volatile long changedAt;

        EdgeCopies(String name, int number) {
            this.name = name;
            this.number = number;
        }

        /** The count is read last, so that a reader never takes the record of the number's next edge. */
        @Nullable
        CopyState recordIn(CopyColumn column) {
            CopyState copy = column.get(number);
            return count.get() > 0 ? copy : null;
        }
    }

    /** The first {@code size} columns. A later list may share the array, since it only appends. */
    @SuppressWarnings("ArrayRecordComponent")
    private record ColumnList(CopyColumn[] columns, int size, int removed) {
        static final ColumnList EMPTY = new ColumnList(new CopyColumn[0], 0, 0);

        ColumnList plus(CopyColumn column) {
            CopyColumn[] room = size < columns.length ? columns : Arrays.copyOf(columns, size + size / 2 + 1);
            room[size] = column;
            return new ColumnList(room, size + 1, removed);
        }

        Stream<CopyColumn> stream() {
            return Arrays.stream(columns, 0, size);
        }
    }

    private final Map<ObjectKey, CopyColumn> columns = new ConcurrentHashMap<>();
    private final Map<String, EdgeCopies> byEdge = new ConcurrentHashMap<>();
    private final List<String> namesByNumber = new ArrayList<>();
    private final BitSet usedNumbers = new BitSet();

    /** The version of every edge that has no records. */
    private volatile long emptyEdgeVersion;

    @Nullable
    CopyState get(CopyKey key) {
        EdgeCopies edge = byEdge.get(key.edge());
        CopyColumn column = edge == null ? null : columns.get(key.object());
        return edge == null || column == null ? null : edge.recordIn(column);
    }

    /** Returns the record that is replaced, if any. The edge's version becomes the given one afterwards. */
    @Nullable
    CopyState put(CopyKey key, CopyState copy, long version) {
        EdgeCopies edge = byEdge.computeIfAbsent(key.edge(), this::number);
        CopyColumn column = columns.computeIfAbsent(key.object(), CopyColumn::new);
        CopyState before = column.get(edge.number);
        boolean wasListed = column.isListedBy(edge.number);
        column.put(edge.number, copy);
        if (before == null) {
            ColumnList list = edge.byNamespace.getOrDefault(key.object().namespace(), ColumnList.EMPTY);
            edge.byNamespace.put(
                    key.object().namespace(),
                    wasListed ? new ColumnList(list.columns, list.size, list.removed - 1) : list.plus(column));
            edge.count.incrementAndGet();
        }
        edge.changedAt = version;
        return before;
    }

    private EdgeCopies number(String name) {
        EdgeCopies edge = new EdgeCopies(name, usedNumbers.nextClearBit(0));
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
    void remove(CopyKey key, long version) {
        EdgeCopies edge = Objects.requireNonNull(byEdge.get(key.edge()));
        Objects.requireNonNull(columns.get(key.object())).remove(edge.number);
        edge.byNamespace.computeIfPresent(
                key.object().namespace(),
                (same, list) -> (list.removed + 1) * 2 > list.size
                        ? compact(list, edge.number)
                        : new ColumnList(list.columns, list.size, list.removed + 1));
        if (edge.count.decrementAndGet() == 0) {
            emptyEdgeVersion = version;
            byEdge.remove(key.edge());
            usedNumbers.clear(edge.number);
        }
        edge.changedAt = version;
    }

    /** Drops the columns in which the edge has no record. Null if that leaves none. */
    private @Nullable ColumnList compact(ColumnList list, int edge) {
        List<CopyColumn> kept = new ArrayList<>();
        list.stream().forEach(column -> {
            if (column.get(edge) != null) {
                kept.add(column);
            } else if (column.unlist(edge)) {
                columns.remove(column.object);
            }
        });
        return kept.isEmpty() ? null : new ColumnList(kept.toArray(CopyColumn[]::new), kept.size(), 0);
    }

    int count(String edge) {
        EdgeCopies copies = byEdge.get(edge);
        return copies == null ? 0 : copies.count.get();
    }

    long changedAt(String edge) {
        EdgeCopies copies = byEdge.get(edge);
        return copies == null ? emptyEdgeVersion : copies.changedAt;
    }

    /** Adds the copies that have this key on their edge, and this hub object. Call it under the index's lock. */
    void collect(ObjectKey object, ObjectKey source, List<CopyKey> keys) {
        CopyColumn column = Objects.requireNonNull(columns.get(object));
        column.forEach((copy, edge) -> {
            if (copy.source().equals(source)) {
                keys.add(new CopyKey(namesByNumber.get(edge), column.object));
            }
        });
    }

    Stream<CopyKey> all(BiPredicate<ObjectKey, CopyState> test) {
        return byEdge.keySet().stream().flatMap(edge -> on(edge, test));
    }

    Stream<CopyKey> on(String name, BiPredicate<ObjectKey, CopyState> test) {
        EdgeCopies edge = byEdge.get(name);
        return edge == null
                ? Stream.empty()
                : edge.byNamespace.values().stream().flatMap(list -> passing(edge, list, test));
    }

    Stream<CopyKey> in(String name, String namespace, BiPredicate<ObjectKey, CopyState> test) {
        EdgeCopies edge = byEdge.get(name);
        return edge == null
                ? Stream.empty()
                : passing(edge, edge.byNamespace.getOrDefault(namespace, ColumnList.EMPTY), test);
    }

    void forEach(String name, BiConsumer<CopyKey, CopyState> action) {
        EdgeCopies edge = byEdge.get(name);
        if (edge != null) {
            edge.byNamespace
                    .values()
                    .forEach(list -> list.stream().forEach(column -> {
                        CopyState copy = edge.recordIn(column);
                        if (copy != null) {
                            action.accept(new CopyKey(edge.name, column.object), copy);
                        }
                    }));
        }
    }

    private static Stream<CopyKey> passing(EdgeCopies edge, ColumnList list, BiPredicate<ObjectKey, CopyState> test) {
        return list.stream()
                .filter(column -> {
                    CopyState copy = edge.recordIn(column);
                    return copy != null && test.test(column.object, copy);
                })
                .map(column -> new CopyKey(edge.name, column.object));
    }
}
