package dev.drover.state;

import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Lets the edges that are alike share one record of an object's copy. They go through the same few states at about the
 * same time, so it is enough to remember the last few. The lock of the {@link CopyIndex} guards it.
 */
final class SharedCopyStates implements UnaryOperator<CopyState> {

    private static final int RECENT = 4;

    private final @Nullable CopyState[] recent = new CopyState[RECENT];
    private String revision = "";
    private int next;

    /** Returns a record that equals this one, and shares what it can with those of other edges. */
    @Override
    public CopyState apply(CopyState copy) {
        CopyState.Rendering rendering = copy.rendering();
        if (rendering != null && !rendering.inputs().revision().equals(revision)) {
            revision = rendering.inputs().revision();
            Arrays.fill(recent, null); // The earlier renders must not stay in memory.
        }
        if (copy.observedVersion() != 0) {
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
        recent[next] = shared;
        next = (next + 1) % RECENT;
        return shared;
    }
}
