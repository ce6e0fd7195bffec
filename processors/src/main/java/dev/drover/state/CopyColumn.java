package dev.drover.state;

import dev.drover.core.ObjectKey;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The records of one object on all edges, by edge number. Edges that are alike share one record, so a copy costs one
 * reference here, and a pass over an object's copies reads little memory. The {@link CopyIndex} writes it under its lock,
 * and any thread may read it without one.
 */
final class CopyColumn {

    private static final int PAGE = 64;
    private static final int RECENT = 4;

    /** Fills the place of a removed record for as long as its edge's list still has this column. */
    private static final Object REMOVED = new Object();

    final ObjectKey object;

    /** A page is made when it is first needed, so an object on few edges of a large fleet stays small. */
    private volatile AtomicReferenceArray<@Nullable AtomicReferenceArray<@Nullable Object>> pages =
            new AtomicReferenceArray<>(1);

    /** The records that were stored last. Edges that are alike go through the same few. */
    private final @Nullable CopyState[] recent = new CopyState[RECENT];

    private String recentRevision = "";
    private int stored;
    private int listed;

    CopyColumn(ObjectKey object) {
        this.object = object;
    }

    @Nullable
    CopyState get(int edge) {
        return place(edge) instanceof CopyState copy ? copy : null;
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

    void put(int edge, CopyState copy) {
        listed += isListedBy(edge) ? 0 : 1;
        set(edge, share(copy));
    }

    void remove(int edge) {
        set(edge, REMOVED);
        Arrays.fill(recent, null);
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

    /** Returns a record that equals this one, and shares what it can with those of other edges. */
    private CopyState share(CopyState copy) {
        String revision =
                copy.rendering() == null ? "" : copy.rendering().inputs().revision();
        if (!revision.isEmpty() && !revision.equals(recentRevision)) { // The earlier renders must not stay in memory.
            recentRevision = revision;
            Arrays.fill(recent, null);
        }
        if (copy.observedVersion() != 0 || listed < RECENT) {
            return copy; // A copy on a push edge has a UID and a version of its own.
        }
        CopyState shared = copy;
        for (CopyState other : recent) {
            if (other != null && other.delivery().equals(shared.delivery())) {
                if (other.equals(shared)) {
                    return other;
                }
                shared = shared.with(other.delivery());
            }
        }
        recent[stored++ & (RECENT - 1)] = shared;
        return shared;
    }

    /** Passes each record, with its edge's number. */
    void forEach(ObjIntConsumer<CopyState> action) {
        for (int number = 0; number < pages.length(); number++) {
            AtomicReferenceArray<@Nullable Object> page = pages.get(number);
            for (int at = 0; page != null && at < PAGE; at++) {
                if (page.get(at) instanceof CopyState copy) {
                    action.accept(copy, number * PAGE + at);
                }
            }
        }
    }
}
