package dev.drover.core;

import org.jspecify.annotations.Nullable;

/** An edge, and the identity of a copy there. The hub object behind it is recorded apart: the two can differ. */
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
