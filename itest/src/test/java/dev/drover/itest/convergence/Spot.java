package dev.drover.itest.convergence;

import dev.drover.itest.Ref;

/** One name on one edge, whatever is there. */
record Spot(String edge, Ref ref) {
    Sort sort() {
        return Sort.of(ref);
    }

    /** The spot of its Namespace. */
    Spot home() {
        return new Spot(edge, Ref.ofNamespace(ref.namespace()));
    }

    /** Whether it is that spot, or goes when the Namespace there does. */
    boolean isWithin(Spot other) {
        return equals(other) || home().equals(other);
    }

    @Override
    public String toString() {
        return ref + " on " + edge;
    }
}
