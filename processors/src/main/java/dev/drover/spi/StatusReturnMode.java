package dev.drover.spi;

/** When a policy wishes for an object's status on the hub. Of two wishes, the later in this order holds. */
public enum StatusReturnMode {
    /** Its edges do not count. */
    NEVER,
    /** While there is exactly one edge. Otherwise the status is empty. */
    OF_ONE_EDGE,
    /** While there is an edge. Otherwise the status is empty. */
    OF_ANY_EDGES,
    /** With no edge, the status denies what it claimed before. */
    ALWAYS;

    public StatusReturnMode or(StatusReturnMode other) {
        return compareTo(other) >= 0 ? this : other;
    }

    public boolean isMetBy(int edges) {
        return switch (this) {
            case NEVER -> false;
            case OF_ONE_EDGE -> edges == 1;
            case OF_ANY_EDGES -> edges > 0;
            case ALWAYS -> true;
        };
    }
}
