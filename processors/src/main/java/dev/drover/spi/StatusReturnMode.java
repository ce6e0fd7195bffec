package dev.drover.spi;

/** When a policy wants its copies' status written to the hub object. Of two modes, the later in this order wins. */
public enum StatusReturnMode {
    /** The policy's edges do not count towards the status. */
    NEVER,
    /** The status returns while there is exactly one edge, and is otherwise empty. */
    SINGLE_EDGE,
    /** The status returns while there is at least one edge, and is otherwise empty. */
    ANY_EDGES,
    /** The status always returns. With no edge, it is rewritten so that it no longer claims to be ready. */
    ALWAYS;

    public StatusReturnMode or(StatusReturnMode other) {
        return compareTo(other) >= 0 ? this : other;
    }

    public boolean isMetBy(int edges) {
        return switch (this) {
            case NEVER -> false;
            case SINGLE_EDGE -> edges == 1;
            case ANY_EDGES -> edges > 0;
            case ALWAYS -> true;
        };
    }
}
