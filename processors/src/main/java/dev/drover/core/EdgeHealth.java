package dev.drover.core;

/** How an edge is doing. The reason and message are those of its Ready condition. */
public record EdgeHealth(State state, String reason, String message) {
    public static final EdgeHealth UNHEARD =
            new EdgeHealth(State.UNHEARD, "Connecting", "Drover is connecting to the edge");
    public static final EdgeHealth READY = new EdgeHealth(State.READY, "Connected", "Drover reaches the edge");

    public enum State {
        /** The first contact has neither failed nor finished. */
        UNHEARD,
        READY,
        /** Lost, but not for long enough to say so. Its last reports still count. */
        SILENT,
        DOWN
    }

    public boolean is(State other) {
        return state == other;
    }
}
