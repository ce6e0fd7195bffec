package dev.drover.model;

/** An edge, and the identity of a copy there. The hub object behind it is recorded apart: the two can differ. */
public record CopyKey(String edge, ObjectKey object) {
    /** The Namespace that a namespaced copy lives in. */
    public CopyKey namespace() {
        return new CopyKey(edge, ObjectKey.ofNamespace(object.namespace()));
    }

    @Override
    public String toString() {
        return Text.oneLine(object + " on " + edge);
    }
}
