package dev.drover.itest.convergence.model;

import dev.drover.itest.support.ObjectRef;

/** Identifies an object name on one edge, whether a copy, an unmanaged object or nothing has that name. */
public record CopyId(String edge, ObjectRef ref) {
    public TestKind kind() {
        return TestKind.of(ref);
    }

    /** Returns the id of this object's Namespace on the same edge. */
    public CopyId namespaceId() {
        return new CopyId(edge, ObjectRef.ofNamespace(ref.namespace()));
    }

    /** Whether the other id is this id, or that of this object's Namespace. */
    public boolean isWithin(CopyId other) {
        return equals(other) || namespaceId().equals(other);
    }

    @Override
    public String toString() {
        return ref + " on " + edge;
    }
}
