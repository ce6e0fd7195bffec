package dev.drover.rollout;

import org.jspecify.annotations.Nullable;

/**
 * What one policy's rollout allows on one edge.
 *
 * @param target the revision that the edge is on; null if that is not known, is lost, or the edge is to lose its copies
 * @param cause why any other change waits, in words that follow the rollout's name; empty until that is known
 * @param yieldsIfEmptied whether the edge would get another revision if it lost all its copies
 */
record EdgeDirective(Mode mode, @Nullable RevisionTarget target, String cause, boolean yieldsIfEmptied) {
    /** Before the rollout has been reconciled, or the edge's agent has reported. */
    static final EdgeDirective UNDECIDED = without(Mode.KEPT, "");

    /** A directive that is never in force, so that the next reconcile requeues a copy that depends on it. */
    static final EdgeDirective ASK_AGAIN = without(Mode.DEPARTING, "is asked again");

    enum Mode {
        /** Not even a repair is made, since it is not known what the edge holds, or should. */
        FROZEN,
        /** Copies are repaired to the target, and none gets other content than it has. */
        KEPT,
        /** Copies are created, updated and withdrawn until the edge matches the target. */
        ADMITTED,
        /** The policy has let go of the edge, and its copies there may be withdrawn. */
        DEPARTING
    }

    static EdgeDirective without(Mode mode, String cause) {
        return new EdgeDirective(mode, null, cause, false);
    }
}
