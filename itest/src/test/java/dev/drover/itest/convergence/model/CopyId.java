package dev.drover.itest.convergence.model;

import dev.drover.itest.support.ObjectRef;

/** One name on one edge, whatever is there. */
public record CopyId(String edge, ObjectRef ref) {
    public TestKind sort() {
        return TestKind.of(ref);
    }

    /** The spot of its Namespace. */
    public CopyId home() {
        return new CopyId(edge, ObjectRef.ofNamespace(ref.namespace()));
    }

    /** Whether it is that spot, or goes when the Namespace there does. */
    public boolean isWithin(CopyId other) {
        return equals(other) || home().equals(other);
    }

    @Override
    public String toString() {
        return ref + " on " + edge;
    }
}
