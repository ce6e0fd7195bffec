package dev.drover.spi;

/** How many of a policy's edges may be unreachable, or may fail: a number, or a percentage that is rounded down. */
public record EdgeAllowance(int amount, boolean isPercent) {
    public static final EdgeAllowance NONE = new EdgeAllowance(0, false);

    public int among(int edges) {
        return isPercent ? (int) ((long) edges * amount / 100) : amount;
    }

    /** No edge is left out if more are lost than allowed, or if all are lost, since no status would remain. */
    public static boolean tolerates(int allowance, int lost, int edges) {
        return lost <= allowance && lost < edges;
    }
}
