package dev.drover.spi;

/** How many unreachable edges a policy leaves out of status and rollouts: a number, or a percentage rounded down. */
public record UnreachableTolerance(int amount, boolean isPercent) {
    public static final UnreachableTolerance NONE = new UnreachableTolerance(0, false);

    public int among(int edges) {
        return isPercent ? (int) ((long) edges * amount / 100) : amount;
    }

    /** No edge is left out if more are lost than allowed, or if all are lost, since no status would remain. */
    public static boolean tolerates(int allowance, int lost, int edges) {
        return lost <= allowance && lost < edges;
    }
}
