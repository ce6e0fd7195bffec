package dev.drover.core;

import org.jspecify.annotations.Nullable;

/** Identifies a copy: an edge, and the object's key there. The hub object behind the copy can have another key. */
public record CopyKey(String edge, ObjectKey object) {
    /** The Namespace that a namespaced copy lives in. */
    public CopyKey namespace() {
        return new CopyKey(edge, ObjectKey.ofNamespace(object.namespace()));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CopyKey key && edge.equals(key.edge) && object.equals(key.object);
    }

    @Override
    public int hashCode() {
        return object.hashCode() * ObjectKey.SPREAD + edge.hashCode();
    }

    @Override
    public String toString() {
        return MessageText.oneLine(object + " on " + edge);
    }
}
