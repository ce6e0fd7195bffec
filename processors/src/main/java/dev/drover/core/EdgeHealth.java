package dev.drover.core;

/** Whether Drover reaches an edge, with the reason and the message of the EdgeCluster's Ready condition. */
public record EdgeHealth(State state, String reason, String message) {
    public static final EdgeHealth UNHEARD =
            new EdgeHealth(State.UNHEARD, "Connecting", "Drover is connecting to the edge");
    public static final EdgeHealth READY = new EdgeHealth(State.READY, "Connected", "Drover reaches the edge");

    public enum State {
        /** The first contact has neither failed nor finished. */
        UNHEARD,
        READY,
        /** The edge does not answer, but has not been lost for long enough to report. Its last reports still count. */
        SILENT,
        DOWN
    }

    public boolean is(State other) {
        return state == other;
    }
}
