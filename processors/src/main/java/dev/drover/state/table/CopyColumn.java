package dev.drover.state.table;

import dev.drover.core.ObjectKey;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.ObjIntConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The records of one object on all edges, by edge number. Edges that are alike share one record, so a copy costs one
 * reference here, and a pass over an object's copies reads little memory. The index writes it under its lock,
 * and any thread may read it without one.
 */
final class CopyColumn<T> {

    private static final int PAGE = 64;
    private static final int MIN_SHARING_EDGES = 4;

    /** Fills the place of a removed record for as long as its edge's list still has this column. */
    private static final Object REMOVED = new Object();

    final ObjectKey object;

    /** A page is made when it is first needed, so an object on few edges of a large fleet stays small. */
    private volatile AtomicReferenceArray<@Nullable AtomicReferenceArray<@Nullable Object>> pages =
            new AtomicReferenceArray<>(1);

    private final UnaryOperator<T> sharing;
    private int listed;

    CopyColumn(ObjectKey object, UnaryOperator<T> sharing) {
        this.sharing = sharing;
        this.object = object;
    }

    @SuppressWarnings("unchecked")
    @Nullable
    T get(int edge) {
        Object value = place(edge);
        return value == REMOVED ? null : (T) value;
    }

    private @Nullable Object place(int edge) {
        AtomicReferenceArray<@Nullable AtomicReferenceArray<@Nullable Object>> all = pages;
        AtomicReferenceArray<@Nullable Object> page = edge / PAGE < all.length() ? all.get(edge / PAGE) : null;
        return page == null ? null : page.get(edge % PAGE);
    }

    /** Whether the edge's list has this column. */
    boolean isListedBy(int edge) {
        return place(edge) != null;
    }

    void put(int edge, T copy) {
        listed += isListedBy(edge) ? 0 : 1;
        set(edge, listed < MIN_SHARING_EDGES ? copy : sharing.apply(copy));
    }

    void remove(int edge) {
        set(edge, REMOVED);
    }

    /** Notes that the edge's list has dropped this column. Returns whether no list has it now. */
    boolean unlist(int edge) {
        set(edge, null);
        return --listed == 0;
    }

    private void set(int edge, @Nullable Object value) {
        int number = edge / PAGE;
        if (number >= pages.length()) {
            AtomicReferenceArray<@Nullable AtomicReferenceArray<@Nullable Object>> more =
                    new AtomicReferenceArray<>(number + 1);
            for (int at = 0; at < pages.length(); at++) {
                more.set(at, pages.get(at));
            }
            pages = more;
        }
        AtomicReferenceArray<@Nullable Object> page = pages.get(number);
        if (page == null) {
            page = new AtomicReferenceArray<>(PAGE);
            pages.set(number, page);
        }
        page.set(edge % PAGE, value);
    }

    /** Passes each record, with its edge's number. */
    void forEach(ObjIntConsumer<T> action) {
        for (int number = 0; number < pages.length(); number++) {
            for (int at = 0; pages.get(number) != null && at < PAGE; at++) {
                T copy = get(number * PAGE + at);
                if (copy != null) {
                    action.accept(copy, number * PAGE + at);
                }
            }
        }
    }
}
