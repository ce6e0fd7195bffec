package dev.drover.state;

import dev.drover.core.CopyKey;
import dev.drover.core.HeaderCases;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;

/** Tells a route that a cached object, copy or listing has changed. An event holds only the key to reconcile. */
public sealed interface ChangeEvent {
    @HeaderCases("DroverEvent")
    enum Type {
        /** An object was created, edited or deleted. */
        CHANGED,
        /** Only its status changed. */
        STATUS,
        /** The listing of a kind was completed, or failed. */
        LISTED
    }

    record OfObject(Type type, ObjectKey key) implements ChangeEvent {}

    record OfKind(Kind key) implements ChangeEvent {}

    /** An event is handled if its source requeues the copy itself, so that only users' routes need the event. */
    record OfCopy(Type type, CopyKey key, boolean isHandled) implements ChangeEvent {
        public OfCopy(Type type, CopyKey key) {
            this(type, key, false);
        }
    }

    record OfEdgeKind(EdgeKind key) implements ChangeEvent {}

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
