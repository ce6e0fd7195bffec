package dev.drover.store;

import dev.drover.model.CopyKey;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;

/** A hint to look again. It holds a key and nothing else; the store has the facts. */
public sealed interface Event {
    enum Type {
        /** An object was created, edited or deleted. */
        CHANGED,
        /** Only its status changed. */
        STATUS,
        /** The listing of a kind was completed, or failed. */
        LISTED
    }

    record OfObject(Type type, ObjectKey key) implements Event {}

    record OfKind(Kind key) implements Event {}

    record OfCopy(Type type, CopyKey key) implements Event {}

    record OfEdgeKind(EdgeKind key) implements Event {}

    record EdgeKind(String edge, Kind kind) {}

    Object key();

    default Type type() {
        return Type.LISTED;
    }

    default Kind kind() {
        if (key() instanceof ObjectKey object) {
            return object.kind();
        }
        if (key() instanceof CopyKey copy) {
            return copy.object().kind();
        }
        return key() instanceof EdgeKind listed ? listed.kind() : (Kind) key();
    }
}
