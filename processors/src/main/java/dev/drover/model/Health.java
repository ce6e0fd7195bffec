package dev.drover.model;

/** How an edge is doing. The reason and message are those of its Ready condition. */
public record Health(State state, String reason, String message) {
    public static final Health UNHEARD = new Health(State.UNHEARD, "Connecting", "Drover is connecting to the edge");
    public static final Health READY = new Health(State.READY, "Connected", "Drover reaches the edge");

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
